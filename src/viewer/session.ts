// The state of the page: what the user has chosen, and what is being watched.
import type { WorldInfo } from '../protocol/worlds.js';
import { Camera } from './model/camera.js';
import type { Box, Position } from './model/plane.js';
import type { Scene } from './model/scene.js';
import type { Commands } from './wire/commands.js';
import { followWorlds } from './wire/follow.js';
import { Link } from './wire/link.js';
import type { Poll } from './wire/poll.js';
import type { Watch } from './wire/watch.js';

const NOTICE_MS = 6000;

export type Tool = 'select' | 'attack' | 'pan' | 'goal' | 'spawn' | 'obstacle' | 'observer' | 'erase';
export type Colouring = 'team' | 'state' | 'tier';
export type Layer = keyof Session['layers'];

export class Session {
  readonly camera = new Camera();
  readonly layers = {
    costs: false,
    portals: false,
    integration: false,
    flow: false,
    polygons: true,
    routes: false,
    fights: true,
    obstacles: true,
    observers: true,
  };
  readonly link = new Link((opened) => {
    if (opened) this.#worldPoll = followWorlds(opened, this);
    this.changed();
  });
  colouring: Colouring = 'team';
  tool: Tool = 'select';
  /** Undefined until the server has told. */
  worlds: WorldInfo[] | undefined;
  world = worldInAddress();
  watch: Watch | undefined;
  notice: string | undefined;
  pointer: Position | undefined;
  /** What a drag in progress would do. */
  sketch: { kind: 'select' | 'obstacle'; box: Box } | { kind: 'observer'; id: number; at: Position } | undefined;
  /** Set while a button is down on the map. It ends that press, and undoes what it has done. */
  cancelPress: (() => void) | undefined;
  /** Goes up whenever anything here changes. */
  revision = 0;
  #worldPoll: Poll | undefined;
  #noticeTimer: number | undefined;

  get scene(): Scene | undefined {
    return this.watch?.scene;
  }

  get mayChange(): boolean {
    return this.link.state === 'full' && this.watch?.hasEnded === false;
  }

  changed(): void {
    this.revision++;
  }

  /** After a choice that needs something new from the server. */
  chosen(): void {
    this.watch?.hurry();
    this.changed();
  }

  chooseWorld(world: string): void {
    history.replaceState(null, '', `#${new URLSearchParams({ world })}`);
    this.followAddress();
  }

  followAddress(): void {
    this.world = worldInAddress();
    this.dismissNotice();
    this.#worldPoll?.hurry();
  }

  show(watch: Watch | undefined): void {
    if (watch && !(this.scene && watch.scene.resume(this.scene))) this.camera.fit(watch.scene.ground.extent);
    this.cancelPress?.();
    this.watch = watch;
    this.changed();
  }

  command(run: (commands: Commands) => Promise<void>): void {
    if (this.link.state === 'readOnly') this.warn('The token is read-only, so nothing can be changed.');
    else if (this.watch)
      run(this.watch.commands)
        .then(
          () => this.dismissNotice(),
          (error) => this.warn(error),
        )
        .finally(() => this.chosen());
  }

  warn(cause: unknown): void {
    this.notice = cause instanceof Error ? cause.message : String(cause);
    this.changed();
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = window.setTimeout(() => this.dismissNotice(), NOTICE_MS);
  }

  dismissNotice(): void {
    this.notice = undefined;
    this.changed();
  }
}

function worldInAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get('world') ?? undefined;
}
