/** A set of names, written with spaces or line breaks between them. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.replaceAll('\n', ' ').split(' ').filter(Boolean));
}
