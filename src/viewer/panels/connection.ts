// How the page stands with the server, and the form that asks for a token.
import type { Session } from '../session.js';
import type { ConnectionState } from '../wire/link.js';
import { byId, setText } from './elements.js';

const LABELS: Record<ConnectionState | 'silent', string> = {
  connecting: 'Connecting',
  reconnecting: 'Reconnecting',
  silent: 'Not answering',
  needsToken: 'Needs a token',
  wrongToken: 'Needs a token',
  readOnly: 'Read-only',
  full: 'Live',
};

export function connection(session: Session): () => void {
  const { link } = session;
  const dialog = byId<HTMLDialogElement>('token-dialog');
  const token = byId<HTMLInputElement>('token');
  byId('change-token').onclick = () => dialog.showModal();
  byId('token-form').onsubmit = (event) => {
    event.preventDefault();
    link.useToken(token.value.trim());
    token.value = '';
    dialog.close();
    session.changed();
  };

  return () => {
    const state = link.isSilent ? 'silent' : link.state;
    document.body.dataset.state = state;
    setText(byId('standing'), LABELS[state]);
    byId('change-token').hidden = state !== 'readOnly';
    byId('wrong-token').hidden = state !== 'wrongToken';
    if ((state === 'needsToken' || state === 'wrongToken') && !dialog.open) dialog.showModal();
    setText(byId('notice'), session.notice ?? '');
    setText(byId('absence'), whyNothingShows(session));
  };
}

function whyNothingShows({ link, scene, worlds, world }: Session): string {
  if (link.state === 'reconnecting') return 'The server does not answer. Trying again…';
  if (scene || worlds === undefined) return '';
  if (world === undefined) return 'This server has no world yet. One will show as soon as it is created.';
  const chosen = worlds.find((each) => each.world === world);
  if (chosen === undefined) return `There is no world “${world}”. Choose another, or wait for it to be created.`;
  return chosen.stopped ? `The world “${world}” has stopped after a fault.` : 'Loading the map…';
}
