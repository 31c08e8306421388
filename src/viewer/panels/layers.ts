import type { Layer, Session } from '../session.js';
import { byId } from './elements.js';

export function layers(session: Session): () => void {
  const boxes = [...byId('layers').querySelectorAll('input')];
  for (const box of boxes)
    box.onchange = () => {
      session.layers[box.name as Layer] = box.checked;
      session.chosen();
    };

  return () => {
    for (const box of boxes) {
      const { needs } = box.dataset;
      box.disabled = needs !== undefined && needs !== session.scene?.ground.kind;
      box.checked = session.layers[box.name as Layer] && !box.disabled;
    }
  };
}
