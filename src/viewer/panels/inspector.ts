// One agent's `explain`.
import type { Explanation } from '../../protocol/actions.js';
import type { ActiveNode } from '../../protocol/minds.js';
import { Inputs } from '../draw/inputs.js';
import type { Session } from '../session.js';
import { byId, element, rounded, row, setChildren, setText } from './elements.js';

const INDENT_PIXELS = 10;

export function inspector(session: Session): () => void {
  const shown = new Inputs();
  return () => {
    const explanation = session.scene?.explanation;
    if (!shown.differFrom(explanation)) return;
    setText(byId('inspected'), explanation ? String(explanation.id) : '');
    const invitation = element('p', 'quiet', 'Click an agent to see why it does what it does.');
    setChildren(byId('explanation'), explanation ? partsOf(explanation) : [invitation]);
  };
}

function partsOf(explanation: Explanation): HTMLElement[] {
  const { summary, mind, group } = explanation;
  const facts = Object.entries(factsOf(explanation)).flatMap(([name, value]) => (value ? [row(name, value)] : []));
  const parts = [element('p', 'summary', summary), ...facts];
  if (mind) parts.push(row('Mind', `${mind.name}, ${mind.state}`), treeOf(mind.active));
  if (group) parts.push(row('Group', [group.id, group.mind ?? 'no mind'].join(', ')), treeOf(group.active));
  return parts;
}

function factsOf(explanation: Explanation): Record<string, string | null | undefined> {
  const { order, route, tier, tierReason, blocked, forces, enemy } = explanation;
  return {
    Order: order && `${order.type}${order.id === null ? '' : ` #${order.id}`}, from ${order.from}`,
    Target: order && order.target !== null ? `agent ${order.target}` : null,
    Route: route && `by ${route.by}${route.reachesGoal ? '' : ', falls short'}`,
    Goal: route?.goal?.map(rounded).join(', '),
    Tier: `${tier} (${tierReason})`,
    Blocked: blocked && `${blocked.seconds.toFixed(1)} s`,
    Forces: forces.join(', '),
    Enemy: enemy && `agent ${enemy.id}, ${enemy.isSeen ? 'in sight' : 'remembered'}`,
  };
}

/** A node's path begins with those of the nodes above it. */
function treeOf(nodes: ActiveNode[]): HTMLElement {
  const items = nodes.map(({ path, type, name }) => {
    const item = element('li', '', element('b', '', type), ` ${name ?? path.slice(path.lastIndexOf('.') + 1)}`);
    item.title = path;
    item.style.marginLeft = `${INDENT_PIXELS * nodes.filter((other) => path.startsWith(`${other.path}.`)).length}px`;
    return item;
  });
  return element('ul', 'nodes', ...items);
}
