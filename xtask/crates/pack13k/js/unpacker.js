// The code that unpacks a page. `src/javascript.rs` assembles it from the regions below: it drops
// the comments, substitutes the capitalized placeholders, and gives each variable of
// `unpacker.d.ts` one letter. Statements are shaped to pack well, hence the comma operators.
//
// A page holds only the lines that it needs. `#if NAME` keeps a line if the settings use that feature
// or meet that condition, and `#for NAME` if another line that is kept mentions that variable.
//
// `src/model/` is the same model in Rust. The two must agree to the bit.

// #region initialize
// Decodes `bitCount` bits into `byte`, or learns from `knownByte` if that is given. The remaining
// parameters are local variables. Relative to a node's index in `table`:
//   0 and below: mixer weights, in the nodes of selector contexts only
//   1: decaying sum of the prediction errors     2: log odds of a 0 bit
//   3, 4: count of each bit                      5, 6: child node for each bit
// The weights that all nodes share lie before the first node, spaced by `rate` to part the sections.
decodeByte = (contexts, rate, bitCount, knownByte, index, sum, bit, step) => {
  for (index = contexts.length; index--; nodes[index] = index << 18 | sum & 262143) {
    sum = rate;
    for (bit of contexts[index]) sum = sum * 2531 ^ words.at(~bit);
  }
  for (byte = 0; bitCount--; byte += byte + bit) {
    for (; range < 262143; range *= 64) value = value * 64 | digits.charCodeAt(digitIndex++) % 64;
    for (index = contexts.length; index--; )
      nodes[index] = table[nodes[index]] ||= lastNode += index < SELECTOR_COUNT ? SELECTOR_LENGTH : NODE_LENGTH;
    sum = 0;
    for (index = contexts.length * 2; index--; )
      sum += table[nodes[index >> 1] + index % 2 + 1] * (
        table[nodes[0] - index] +
        table[nodes[1] - index] +
        table[nodes[2] - index] +
        table[nodes[3] - index] + // #if four_selectors
        table[nodes[4] - index] + // #if five_selectors
        table[nodes[5] - index] + // #if six_selectors
        table[FIRST_NODE - rate * index] +
        INITIAL_WEIGHT);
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
      table[nodes[2] - index] += step,
      table[nodes[3] - index] += step, // #if four_selectors
      table[nodes[4] - index] += step, // #if five_selectors
      table[nodes[5] - index] += step, // #if six_selectors
      table[FIRST_NODE - rate * index] += step / SHARED_RATE_DIVISOR;
    for (index = contexts.length; index--; nodes[index] += bit + 5)
      table[nodes[index] + 1] += sum - sum * sum * table[nodes[index] + 1],
      table[nodes[index] + 2] += (0.5 - bit) / (COUNT_PRIOR + COUNT_STEP * table[nodes[index] + bit + 3]++);
  }
},
table = new Float32Array(TABLE_LENGTH),
nodes = new Int32Array(32),
lastNode = FIRST_NODE,
range = 1,
words = [],
stack = [], // #for stack
positions = [], // #for positions
successors = [], // #for successors
// The text starts with `source`, which primes the model. The prefix can make that a comment.
text = TEXT_PREFIX;

// #region script
for (
  matchByte = // #if globals #for matchByte
  suffix = // #if globals #for suffix
  lastWord = // #if globals #for lastWord
  quotes = // #if globals #for quotes
  punctuation = // #if globals #for punctuation
  token = // #if globals #for token
  value = // #if globals
  word = // #for word
  digitIndex = position = 0; position < TEXT_LENGTH; )
  decodeByte(SCRIPT_CONTEXTS, SCRIPT_RATE, SCRIPT_BITS, source.charCodeAt(position++)),
  text +=
    character = // #for character
    String.fromCharCode(byte),
  successors[word] = successors[word] << 9 ^ byte, // #for successors
  lastWord = /\w/.test(character) ? lastWord : word || lastWord, // #for lastWord
  word = /\w/.test(character) ? word * 259 ^ byte : 0, // #for word
  "([{".includes(character) ? stack.unshift(byte, 0, // #for stack
    lastWord, // #if callee
  ) : ")]}".includes(character) ? stack.splice(0, BRACKET_LENGTH) // #for stack
    // @ts-expect-error: a boolean serves as a number.
    : stack[1] += byte == 44, // #for stack
  matchLength = matchByte == byte ? matchLength + 1 : 0, // #for matchLength
  suffix = suffix << 8 ^ byte, // #for suffix
  matchPosition = matchLength ? matchPosition + 1 : positions[suffix], // #for matchPosition
  positions[suffix] = position + 1, // #for positions
  matchByte = words[matchPosition * SCRIPT_RECORD_LENGTH - 1], // #for matchByte
  words.push(
    successors[word], // #if successors
    successors[word] & 255, // #if successor
    // @ts-expect-error: a boolean serves as a number.
    quotes ^= byte == 34, // #if quotes
    Math.clz32(matchLength), // #if match_length
    stack[1], // #if argument
    stack[0], // #if bracket
    stack[2], // #if callee
    matchByte, // #if match
    lastWord, // #if last_word
    punctuation = byte > 64 ? punctuation : punctuation << 9 ^ byte, // #if punctuation
    byte >> 5, // #if class
    token = byte > 64 ? token * 259 ^ byte : 0, // #if token
    word, // #if word
    word ? byte >> 5 : byte, // #if symbol
    byte
  );

// #region evaluate
eval(text);

// #region evaluate-loader
eval(text.slice(0, SCRIPT_START));

// #region evaluate-script
this.eval(SCRIPT);

// #region write-document
document.write(SCRIPT);

// The regions from here on are the loader, which is packed before the script.

// #region module
a = [];

// #region code
// An approximate parse of wasm. After an instruction that it gets wrong, it soon resynchronizes.
// The instructions after the header come last to first, so `stack` holds the operand slots that are
// still to be filled.
stack = []; // #for stack
successors = []; // #for successors
fillers = []; // #for fillers
for (
  functionIndex = // #if function
  blockDepth = // #if block_depth
  slot = // #for fillers
  token = immediates = position = 0; position < CODE_LENGTH; position++) {
  decodeByte(CODE_CONTEXTS, CODE_RATE, 8),
  fillers[slot] = fillers[slot] << 9 ^ byte, // #for fillers
  successors[token] = successors[token] << 9 ^ byte, // #for successors
  immediates
    ? (words.length -= CODE_RECORD_LENGTH,
      operand = operand * 259 ^ byte, // #if operand
      immediates -= byte >> 7 ^ 1)
    : (opcode = byte, offset = HEADER_LENGTH,
      operand = // #if operand
      token = 0,
      // @ts-expect-error: a boolean serves as a number.
      functionIndex += byte == SIZE_MARKER, // #if function
      blockDepth += byte == 11 ? 1 : byte < 2 ? 0 : byte < 5 ? -1 : 0, // #if block_depth
      immediates = byte < 32 ? 77852 >> byte & 1 : byte < 40 ? 1 : byte < 63 ? 2 : byte < 67 ? 1 : byte < 68 ? 3 : 0),
  token = token * 259 ^ byte,
  // While `a` is shorter than the header, this appends.
  a.splice(offset++, 0, byte);
  for (slot = immediates ? 0 : (stack.shift(), // #for stack
    opcode == 16 ? CALL_OPERANDS : opcode == 27 ? 3 : opcode < 33 ? 24592 >> opcode & 1 // #for stack
      : opcode < 54 ? 1 : opcode < 63 ? 2 : opcode < 69 ? 0 : opcode < 70 ? 1 : opcode < 167 ? 2 : 1); // #for stack
    slot--; ) stack.unshift(byte << 10 ^ opcode << 2 ^ slot); // #for stack
  slot = stack[0] ^ (immediates && token) << 9; // #for fillers
  words.push(
    blockDepth, // #if block_depth
    functionIndex, // #if function
    successors[33], // #if last_write
    successors[32], // #if last_read
    successors[16] & 255, // #if last_call
    fillers[slot], // #if fillers
    fillers[slot] & 255, // #if filler
    successors[token], // #if successors
    successors[token] & 255, // #if successor
    stack.length, // #if stack_depth
    stack[1], // #if next_slot
    operand, // #if operand
    immediates, // #if immediates
    immediates && opcode, // #if pending_opcode
    stack[0] & 1023, // #if slot_opcode
    immediates && token, // #if pending_token
    stack[0], // #if slot
    opcode, // #if opcode
    token, // #if token
    byte
  );
}

// #region function-sizes
for (token = 0; position--; )
  // @ts-expect-error: `false` serves as zero.
  token = a[position] - SIZE_MARKER ? token + 1 : !a.splice(position, 1, SIZE_BYTES);

// #region data
for (
  token = 0, // #if token
  position = DATA_START; position < DATA_END; )
  IS_PIXEL ? decodeByte(PIXEL_CONTEXTS, PIXEL_RATE, PIXEL_BITS) : // #if pixels
  decodeByte(DATA_CONTEXTS, DATA_RATE, 8),
  a.push(byte),
  words.push(
    ++position >> 8,
    position % ROW_LENGTH, // #if column
    position >> 6, // #if block
    byte + 31 >> 5, // #if class
    token = byte > 64 ? token * 259 ^ byte : 0, // #if token
    byte
  );

// #region release
// Frees the table for the garbage collector.
table = nodes;
