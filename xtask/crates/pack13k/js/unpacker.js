// The code that unpacks a page. `src/javascript.rs` assembles it from the regions below: it drops
// the comments, substitutes the capitalized placeholders, and gives each variable of
// `unpacker.d.ts` one letter. Statements are shaped to pack well, hence the comma operators.
//
// `src/model/` is the same model in Rust. The two must agree to the bit.

// #region decode-byte
// Decodes `bitCount` bits into `byte`, or learns from `knownByte` if that is given. The remaining
// parameters are local variables. Relative to a node's index in `table`:
//   0 and below: mixer weights, in the nodes of the first three contexts only
//   1: decaying sum of the prediction errors     2: log odds of a 0 bit
//   3, 4: count of each bit                      5, 6: child node for each bit
decodeByte = (contexts, rate, bitCount, knownByte, index, sum, bit, step) => {
  for (index = contexts.length; index--; nodes[index] = index << 18 | sum) {
    sum = rate;
    for (bit of contexts[index]) sum = sum * 2531 & 262143 ^ words.at(~bit);
  }
  for (byte = 0; bitCount--; byte += byte + bit) {
    for (; range < 262143; range *= 64) value = value * 64 | digits.charCodeAt(digitIndex++) % 64;
    for (index = contexts.length; index--; )
      nodes[index] = table[nodes[index]] ||= lastNode += index < 3 ? SELECTOR_LENGTH : NODE_LENGTH;
    sum = 0;
    for (index = contexts.length * 2; index--; )
      sum += table[nodes[index >> 1] + index % 2 + 1] *
        (table[nodes[0] - index] + table[nodes[1] - index] + table[nodes[2] - index] + INITIAL_WEIGHT);
    // Rounding to the part of the range that codes a 1 hides the last bits of `Math.exp`, in which
    // engines may differ.
    index = (range - 2) / (1 + Math.exp(sum)) | 1;
    sum = index / range;
    sum -= bit = knownByte
      ? knownByte >> bitCount & 1
      : value < index ? (range = index, 1) : (range -= index, value -= index, 0);
    for (index = contexts.length * 2; index--; )
      table[nodes[0] - index] += step = table[nodes[index >> 1] + index % 2 + 1] * sum * rate / 1e4,
      table[nodes[1] - index] += step,
      table[nodes[2] - index] += step;
    for (index = contexts.length; index--; nodes[index] += bit + 5)
      table[nodes[index] + 1] += sum - sum * sum * table[nodes[index] + 1],
      table[nodes[index] + 2] += (0.5 - bit) / (COUNT_PRIOR + COUNT_STEP * table[nodes[index] + bit + 3]++);
  }
};

// #region decode-text
table = new Float32Array(TABLE_LENGTH);
nodes = new Int32Array(32);
lastNode = FIRST_NODE;
range = 1;
words = [];
text = "";
// The decoder's own source is the start of the text, and primes the model.
for (value = digitIndex = token = punctuation = position = 0; position < TEXT_LENGTH; )
  decodeByte(SCRIPT_CONTEXTS, SCRIPT_RATE, SCRIPT_BITS, (decodeByte + ";").charCodeAt(position++)),
  text += String.fromCharCode(byte),
  words.push(
    punctuation = byte > 64 ? punctuation : punctuation << 8 & 65535 ^ byte,
    byte >> 5,
    token = byte > 64 ? token * 259 & 262143 ^ byte : 0,
    byte
  );

// #region evaluate
eval(text);

// #region evaluate-separately
eval(text.slice(0, SCRIPT_START));
eval(decodeURIComponent(escape(text.slice(SCRIPT_START))));

// The regions from here on are packed, at the start of the text.

// #region module
a = [];

// #region code
// An approximate parse of wasm. After an instruction that it gets wrong, it soon resynchronizes.
stack = [];
successors = [];
for (immediates = position = 0; position < CODE_LENGTH; position++)
  decodeByte(CODE_CONTEXTS, CODE_RATE, 8),
  a.push(byte),
  successors[token] = successors[token] << 8 & 65535 ^ byte,
  immediates
    ? (words.length -= 10, immediates -= byte >> 7 ^ 1, operand = operand * 259 & 262143 ^ byte)
    : (opcode = byte, token = operand = 0,
      immediates = byte < 32 ? 77852 >> byte & 1 : byte < 40 ? 1 : byte < 63 ? 2 : byte < 67 ? 1 : byte < 68 ? 3 : 0),
  token = token * 259 & 262143 ^ byte,
  immediates || stack.splice(0,
    opcode == 16 ? CALL_OPERANDS : opcode == 27 ? 3 : opcode == 32 ? 0 : opcode < 34 ? 9
      : opcode < 54 ? 1 : opcode < 65 ? 9 : opcode < 69 ? 0 : opcode < 70 ? 1 : opcode < 167 ? 2 : 1,
    token),
  words.push(
    stack[1], stack.length, successors[token], successors[token] & 255,
    immediates && opcode, immediates, byte, operand, opcode, token
  );

// #region function-sizes
for (token = 0; position--; )
  // @ts-expect-error: `false` serves as zero.
  token = a[position] - SIZE_MARKER ? token + 1 : !a.splice(position, 1, SIZE_BYTES);

// #region data
for (position = DATA_START; position < DATA_END; )
// #region pixels
  IS_PIXEL ? decodeByte(PIXEL_CONTEXTS, PIXEL_RATE, PIXEL_BITS) :
// #region data-body
  decodeByte(DATA_CONTEXTS, DATA_RATE, 8),
  a.push(byte),
  words.push(
    ++position & 15,
    position >> 8,
    position >> 6,
    byte + 31 >> 5,
    token = byte > 64 ? token * 259 & 262143 ^ byte : 0,
    byte
  );

// #region release
// Frees the table for the garbage collector.
table = nodes;
