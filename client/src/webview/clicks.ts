/** The second click of a double click would land on whatever the first one brought up. */
export function isFirstClick({ detail }: MouseEvent): boolean {
  return detail < 2;
}
