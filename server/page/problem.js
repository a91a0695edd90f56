/** A fault, worded for the person at the page. */
export class Problem extends Error {
  constructor(title, advice, { needsToken = false, canRetry = true } = {}) {
    super(advice);
    Object.assign(this, { title, needsToken, canRetry });
  }
}
