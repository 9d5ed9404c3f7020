export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a notification, where `[text](command:name)` in a user's name would become a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200B(');
}

/** For a quick pick or the status bar, where `$(name)` would become an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
