// The variables and the placeholders of `unpacker.js`.

/** The module's bytes, under the name that the packed script knows. */
declare var a: number[];
/** The range coder's output, at six bits a character. The page sets it and the next. */
declare var digits: string;
/** The decoder's own code. The page holds it as a string, which no minifier rewrites. */
declare var source: string;
/** The decoder's source, then the loader, then the script. */
declare var text: string;
/** The root of each context hash, then the nodes of their binary trees. */
declare var table: Float32Array | Int32Array;
/** The current node of each context. */
declare var nodes: Int32Array;
declare var lastNode: number;
declare var range: number;
declare var value: number;
declare var digitIndex: number;
declare var byte: number;
declare var character: string;
declare var position: number;
/** Where in `a` the next byte of code is inserted. */
declare var offset: number;
declare var decodeByte: (
  contexts: number[][],
  rate: number,
  bitCount: number,
  ...locals: any[]
) => void;

/** The features of the bytes so far. `src/model/history.rs` describes the variables below. */
declare var words: any[] & { at(index: number): any };
declare var token: number;
declare var word: number;
declare var lastWord: number;
declare var punctuation: number;
declare var quotes: number;
declare var suffix: number;
declare var positions: number[];
declare var matchPosition: number;
declare var matchLength: number;
declare var matchByte: number;
declare var stack: number[];
declare var slot: number;
declare var successors: number[];
declare var fillers: number[];
declare var opcode: number;
declare var operand: number;
declare var immediates: number;
declare var functionIndex: number;
declare var blockDepth: number;

/** Each context is a list of distances back into `words`. */
declare const SCRIPT_CONTEXTS: number[][], CODE_CONTEXTS: number[][];
declare const DATA_CONTEXTS: number[][], PIXEL_CONTEXTS: number[][];
declare const SCRIPT_RATE: number, CODE_RATE: number, DATA_RATE: number, PIXEL_RATE: number;
declare const INITIAL_WEIGHT: number, COUNT_PRIOR: number, COUNT_STEP: number;
declare const SHARED_RATE_DIVISOR: number;
declare const TABLE_LENGTH: number, FIRST_NODE: number;
declare const NODE_LENGTH: number, SELECTOR_LENGTH: number, SELECTOR_COUNT: number;
declare const TEXT_PREFIX: string, TEXT_LENGTH: number, SCRIPT: string, SCRIPT_START: number;
declare const SCRIPT_BITS: number, SCRIPT_RECORD_LENGTH: number, BRACKET_LENGTH: number;
declare const CODE_LENGTH: number, HEADER_LENGTH: number, CODE_RECORD_LENGTH: number;
declare const CALL_OPERANDS: number, SIZE_MARKER: number, SIZE_BYTES: number;
declare const DATA_START: number, DATA_END: number;
declare const IS_PIXEL: boolean, PIXEL_BITS: number, ROW_LENGTH: number;
