/** Each action is given the time at which its key went down. */
export type KeyActions = Readonly<Record<string, (at: number) => unknown>>;

/** Runs single letters from anywhere but a text box. Returns a function that stops listening. */
export function followKeys(actions: KeyActions): () => void {
  const listener = (event: KeyboardEvent) => {
    if (event.target instanceof HTMLInputElement || event.isComposing || event.altKey) return;
    const letter = letterOf(event);
    const chord = event.ctrlKey || event.metaKey;
    if (chord && (letter !== 'z' || event.shiftKey)) return;
    const action = letter.length === 1 ? actions[letter] : undefined;
    if (!action) return;
    // Or a list that has the focus would jump to that letter, and the editor would act on it too.
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down would rule on every card.
    if (!event.repeat) action(event.timeStamp);
  };
  document.addEventListener('keydown', listener);
  return () => document.removeEventListener('keydown', listener);
}

/** On a layout with no Latin letters, a key stands for the one in its place. */
function letterOf({ key, code }: KeyboardEvent): string {
  // Some layouts give their digits only with Shift.
  if (/^Digit[1-9]$/.test(code)) return code.slice(-1);
  const foreign = /^(?!\p{Script=Latin})\p{L}$/u.test(key);
  return (foreign ? code.replace(/^Key/, '') : key).toLowerCase();
}
