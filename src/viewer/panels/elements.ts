// Whatever comes from the server enters the page through here, and only ever as text.
import { css } from '../draw/palette.js';

export function byId<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves the same text alone, so that a user can select it and a screen reader does not repeat it. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function setChildren(target: HTMLElement, children: HTMLElement[]): void {
  const present = target.children;
  for (const [index, child] of children.entries()) {
    if (index >= present.length) target.append(child);
    else if (!child.isEqualNode(present[index])) present[index].replaceWith(child);
  }
  while (present.length > children.length) present[children.length].remove();
}

export function setOptions(target: HTMLSelectElement, labels: string[], chosen: number): void {
  setChildren(
    target,
    labels.map((label) => new Option(label)),
  );
  if (target.selectedIndex !== chosen) target.selectedIndex = chosen;
}

export function row(name: string, value: string, colour?: number): HTMLElement {
  const label = element('span', 'name', name);
  if (colour !== undefined) {
    const swatch = element('i', 'swatch');
    swatch.style.background = css(colour);
    label.prepend(swatch);
  }
  return element('div', 'row', label, element('span', 'value', value));
}

export function whole(count: number): string {
  return count.toLocaleString('en');
}

export function rounded(value: number): string {
  return String(Number(value.toFixed(2)));
}
