// What the SIMD kernel and the TypeScript around it pass each other. Both compilers read this file, so it holds only whole numbers.

/** The 32-bit words of a body's row, in the order of `Body` in simd/records.ts. Lengths are in the map's own space. */
export const BODY_X = 0;
export const BODY_Y = 1;
/** 0 for an agent that is no part of the crowd. */
export const BODY_RADIUS = 2;
/** The furthest that it may move in this tick. */
export const BODY_STEP = 3;
export const BODY_PREFERRED_X = 4;
export const BODY_PREFERRED_Y = 5;
export const BODY_VELOCITY_X = 6;
export const BODY_VELOCITY_Y = 7;
export const BODY_STATE = 8;
export const BODY_TEAM = 9;
export const BODY_GOAL_KEY = 10;
/** The seconds since it, or anyone that it waits on, got anywhere. */
export const BODY_WAITED = 11;
export const BODY_FLOOR = 12;
export const BODY_TOP = 13;
/** One over its mass, or 0 if nothing moves it. */
export const BODY_INVERSE_MASS = 14;
/**
 * Its place among its fellows, the movers of its team that have its goal and a place too. The lesser place has right
 * of way. It is a distance to go, and 0 for an agent in no queue.
 */
export const BODY_QUEUE_PLACE = 15;
// No other body reads the words from here on.
/** Its preferred velocity, less what its heading does not allow. */
export const BODY_DRIVE_X = 16;
export const BODY_DRIVE_Y = 17;
/** The most that its velocity may change in this tick. */
export const BODY_MAX_VELOCITY_CHANGE = 18;
/** How far it has to go. It does not steer round what lies beyond. */
export const BODY_REMAINING = 19;
/** Its steering of the last tick, or 0 if it had none. */
export const BODY_STEERING = 20;
export const BODY_WORDS = 21;

// The bits of a body's state.
export const IS_MOVER = 1;
/** It has arrived at the goal that its key stands for. */
export const IS_SETTLED = 2;
/** It is there for others to meet, and gets no result. It sleeps or, if it is a mover, cruises. */
export const IS_PASSIVE = 4;
/** It has stopped steering round idle friends. */
export const IS_PUSHING = 8;
/** The same bit of a body that is no mover. It pushes only its friends. */
export const IS_AVATAR = 8;
export const TURNS_SLOWLY = 16;
/** It is idle, and yet it moved in the last tick. */
export const WAS_PUSHED = 32;
/** It is idle, and has been jostled to no effect for longer than the sleep timeout. It wakes nobody, so that a wedged crowd comes to rest. */
export const SLEEP_TIMED_OUT = 64;
/** It has just started or turned about. It does not ease into its velocity, and those behind trust it to go. */
export const IS_SETTING_OFF = 128;
/** It is not its turn for avoidance, and it steers as it did in the last tick. */
export const KEEPS_STEERING = 256;
export const WALL_COUNT_SHIFT = 9;
export const WALL_COUNT_MASK = 7;
/** It meets only those that fly too. */
export const IS_FLYER = 4096;
/** While idle, it does not make way. It can still be pushed. */
export const STANDS_FIRM = 8192;
/** Strangers have settled all round it, and it pushes them aside as it would friends. */
export const BREAKS_OUT = 16384;
/** It is idle and stands firm, and yields only to a body that is as immovable and has sunk deep into it. */
export const IS_PLANTED = 32768;
/** A byte has the bit of its collision layer, and the top byte those of the layers that it passes through. */
export const LAYER_SHIFT = 16;
export const IGNORED_LAYERS_SHIFT = 24;

/** For each of a body's walls: its normal's x and y, and the gap. */
export const WALL_WORDS = 3;
export const WALLS_WORDS = 12;

export const RESULT_MOVE_X = 0;
export const RESULT_MOVE_Y = 1;
/** Its flags, in the bits of `FLAGS_MASK`, and above them its steering. */
export const RESULT_FLAGS = 2;
/** The least that those it waits on have waited: the movers right ahead of a mover, and all that touch an idle body. */
export const RESULT_WAITED = 3;
export const RESULT_WORDS = 4;

// The bits of a result's flags. With none, the rest of the result is not to be used.
export const SEES_OTHERS = 1;
export const IS_BEHIND_SETTLED = 2;
/** It and a mover are in each other's way, and it is the one of the two that would back off. */
export const MUST_GIVE_WAY = 4;
export const HAS_ONCOMING = 8;
export const HAS_RIGHT_OF_WAY = 16;
/** It could touch, on any side, one that has settled at its goal. */
export const IS_BESIDE_SETTLED = 32;
export const HAS_CONTACTS = 64;
/** It is idle, and steps out of a friend's way. */
export const MAKES_WAY = 128;
export const FLAGS_MASK = 255;
// Two more bits say how long a mover may cruise. They are set whatever the flags are.
/** It may keep its velocity until its next avoidance. */
export const IS_STEADY = 256;
/** All that it sees go as it does, and one goes right ahead of it and will meet any trouble first. Its avoidance can wait. */
export const IS_IN_STREAM = 512;

/**
 * A steering is what avoidance makes of a preferred velocity, as two shares of it: how much the body holds back, and how
 * much it goes to the right. They are so coarse that one word with the flags carries them from tick to tick.
 */
export const HOLD_SHIFT = 10;
export const RIGHT_SHIFT = 21;
export const HOLD_MASK = 2047;
export const WHOLE_SHARE = 1000;

/** The table of stances has their number, then a row for each in the order of the teams, and then the sorted lists. */
export const STANCE_TEAM = 0;
export const STANCE_LISTS_FRIENDS = 1;
/** The words of the table at which its list begins and ends. */
export const STANCE_BEGIN = 2;
export const STANCE_END = 3;
export const STANCE_WORDS = 4;

/** The size of an agent's row in movement/notes.ts, which the SIMD kernel does not read. */
export const NOTE_DOUBLES = 14;

/** A body's lookahead, in radii beyond its own. Between these bounds it is the body's step. */
export const MIN_LOOKAHEAD = 2;
export const MAX_LOOKAHEAD = 6;
/** Movers take turns at avoidance, each at least this often. It is below the time in which they take up a new velocity. */
export const MILLISECONDS_BETWEEN_AVOIDANCES = 160;
/** One in a stream cruises for so many periods of avoidance. */
export const STREAM_PERIODS = 3;
export const CONTACT_PASSES = 4;
/** The most workers, and the main thread. */
export const MAX_THREADS = 257;
