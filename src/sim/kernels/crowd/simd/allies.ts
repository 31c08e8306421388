// Reads the table of stances. Allies are two teams that are both friendly to each other.
import { STANCE_BEGIN, STANCE_END, STANCE_LISTS_FRIENDS, STANCE_WORDS } from '../layout';
import { arena } from './arena';

const NONE = -1;

export function hasStances(): bool {
  return wordAt(0) > 0;
}

export function areAllies(team: u32, other: u32): bool {
  return isFriendly(team, other) && isFriendly(other, team);
}

function isFriendly(team: u32, other: u32): bool {
  const stance = search(team, 1, wordAt(0), STANCE_WORDS);
  if (stance === NONE) return false;
  const begin = wordAt(stance + STANCE_BEGIN);
  const isListed = search(other, begin, wordAt(stance + STANCE_END) - begin, 1) !== NONE;
  return isListed === (wordAt(stance + STANCE_LISTS_FRIENDS) === 1);
}

function wordAt(index: i32): i32 {
  return load<i32>(arena().stances + (index << 2));
}

/** A binary search among so many words, `stride` apart. Returns the index of the word that is the team. */
function search(team: u32, first: i32, count: i32, stride: i32): i32 {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    const found = <u32>wordAt(first + middle * stride);
    if (found === team) return first + middle * stride;
    if (found < team) low = middle + 1;
    else high = middle;
  }
  return NONE;
}
