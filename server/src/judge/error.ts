/** Why a run cannot start, such as a missing key. The message is fit to show. */
export class JudgeError extends Error {}
