import type { Session, Tool } from '../session.js';
import type { OrderChoice } from '../wire/commands.js';
import { byId, setText, whole } from './elements.js';

export function tools(session: Session): () => void {
  const buttons = [...byId('tools').querySelectorAll<HTMLButtonElement>('button[value]')];
  for (const button of buttons)
    button.onclick = () => {
      session.tool = button.value as Tool;
      session.changed();
    };
  byId('fit').onclick = () => {
    session.camera.fit();
    session.changed();
  };

  return () => {
    const { scene, mayChange } = session;
    for (const button of buttons) {
      const { needs } = button.dataset;
      button.disabled = needs === 'changes' ? !mayChange : needs !== undefined && needs !== scene?.ground.kind;
      if (button.disabled && button.value === session.tool) session.tool = 'select';
    }
    for (const button of buttons) button.ariaPressed = String(button.value === session.tool);
    byId('marks').dataset.tool = session.tool;
    const selected = scene?.crowd.selectedCount ?? 0;
    const hint = buttons.find(({ value }) => value === session.tool)?.dataset.hint ?? '';
    const advice = mayChange ? ' Right-click to move, or press A and click to attack.' : '';
    setText(byId('hint'), session.tool === 'select' && selected > 0 ? `${whole(selected)} selected.${advice}` : hint);
  };
}

export function chosenFormation(): OrderChoice['formation'] {
  return (byId<HTMLSelectElement>('formation').value || undefined) as OrderChoice['formation'];
}

/** Undefined if one is out of range, which the browser then points out. */
export function spawnSettings(): { count: number; team: number } | undefined {
  const inputs = ['spawn-count', 'spawn-team'].map((id) => byId<HTMLInputElement>(id));
  if (!inputs.every((input) => input.reportValidity())) return undefined;
  return { count: inputs[0].valueAsNumber, team: inputs[1].valueAsNumber };
}
