/** @import { Diagnostic, ErrorCode } from "./lade.js" */

export class LadeError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {Diagnostic[]} diagnostics
   */
  constructor(code, message, diagnostics = []) {
    super(message);
    this.name = "LadeError";
    this.code = code;
    this.diagnostics = diagnostics;
  }
}
