/** The assembler's text, coloured. The words come from `language.py`. */
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

/**
 * @typedef {{written: string, bytes: number, cycles: string}} Form
 * @typedef {{meaning: string, flags: string, official: boolean, forms: Form[]}} Help
 * @typedef {object} Language
 * @property {Record<string, Help>} instructions
 * @property {string[]} directives
 * @property {[mnemonic: string, spelling: string, size: number, isBranch: boolean][]} opcodes
 */

const CLASSES = HighlightStyle.define([
  { tag: tags.comment, class: "a-comment" },
  { tag: tags.keyword, class: "an-instruction" },
  { tag: tags.meta, class: "a-directive" },
  { tag: [tags.number, tags.string], class: "a-value" },
  { tag: tags.labelName, class: "a-label" },
]);

/** @param {Language} language */
export function syntax({ instructions, directives }) {
  const known = new Set(directives);
  const parser = StreamLanguage.define({
    startState: () => ({ inOperand: false, inDrawing: false }),
    languageData: { commentTokens: { line: ";" } },
    token(stream, state) {
      if (stream.sol()) state.inOperand = false;
      if (stream.eatSpace()) return null;
      if (stream.match(/;.*/)) return "comment";
      if (stream.match(/"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)'/)) return "string";
      if (state.inDrawing && !stream.match(/\.end(tiles?|level|area)\b/i, false)) {
        stream.match(/[^;]+/);
        return null;
      }
      if (!state.inOperand && stream.match(/[.@]?[a-z_]\w*:(?![:=])/i)) return "labelName";
      if (stream.match(/\$\w+|%[01][01_]*|\d\w*/)) return "number";
      if (!stream.match(/[.@]?\w+/)) {
        stream.next();
        return null;
      }
      // What follows an instruction is its operand, even if it is spelled like a directive.
      const word = stream.current().toLowerCase();
      const isInstruction = !state.inOperand && Object.hasOwn(instructions, word);
      const isDirective = !state.inOperand && known.has(word);
      const opensLevel = [".level", ".area"].includes(word) && !stream.match(/\s*["']/, false);
      if (isDirective) state.inDrawing = opensLevel || /^\.tiles?$/.test(word);
      state.inOperand ||= isInstruction || isDirective;
      return isInstruction ? "keyword" : isDirective ? "meta" : null;
    },
  });
  return [parser, syntaxHighlighting(CLASSES)];
}
