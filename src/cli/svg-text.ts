/** Text as it may stand between tags. XML has no way to write a control character, U+FFFE or U+FFFF. */
export function escaped(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`).replace(/[\p{Cc}\ufffe\uffff]/gu, ' ');
}
