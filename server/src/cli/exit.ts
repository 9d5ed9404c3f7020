/** `interrupted` is what a shell reports for a command that Ctrl-C ended. */
export const EXIT = { done: 0, gated: 1, refused: 2, interrupted: 130 } as const;

/** Bad usage or configuration: the command stops with this message and no stack trace. */
export class Refusal extends Error {}
