/**
 * Notifications read `[text](command:…)` as a link; quick picks, lenses, test labels and the status
 * bar read `$(name)` as an icon. A zero-width space keeps text from a run from being either.
 */
export function plainText(text: string): string {
  return text.replace(/([\]$])\(/g, '$1\u200b(');
}

/** For Markdown. `appendText` would leave addresses as links, and its spaces do not wrap. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
