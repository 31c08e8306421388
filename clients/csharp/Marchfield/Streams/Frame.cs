#nullable enable
using System.Collections.Generic;

namespace Marchfield
{
    /// <summary>An agent in a mirror. It is one object for as long as it stays in view, which each frame updates.</summary>
    public sealed class Agent
    {
        internal Agent(long id) => Id = id;

        public long Id { get; }
        public Point At { get; internal set; }
        public Point Velocity { get; internal set; }
        /// <summary>A unit vector.</summary>
        public Point Heading { get; internal set; }
        public long Team { get; internal set; }
        public Tier Tier { get; internal set; }

        /// <summary>In a compact stream.</summary>
        internal Track? Track { get; set; }

        internal void Set(Point at, Point velocity, Point heading, long team, Tier tier)
        {
            At = at;
            Velocity = velocity;
            Heading = heading;
            Team = team;
            Tier = tier;
        }
    }

    /// <summary>What a frame of any format changed in a mirror. Its lists of agents are in order of id.</summary>
    public sealed class Frame
    {
        internal Frame(StreamFrame given) =>
            (Tick, Keyframe, Events, Missed, Cursor, Ended) = (given.Tick, given.Keyframe, given.Events ?? new(), given.Missed, given.Cursor, given.Ended);

        public long Tick { get; }
        /// <summary>If so, <see cref="Entered"/> is the whole view, and whoever is not in it has gone.</summary>
        public bool Keyframe { get; internal set; }
        public List<Agent> Entered { get; } = new();
        public List<Agent> Changed { get; } = new();
        public List<long> Left { get; } = new();
        public List<WorldEvent> Events { get; internal set; }
        /// <summary>How many events were lost before <see cref="Events"/>.</summary>
        public long Missed { get; internal set; }
        public long Cursor { get; }
        /// <summary>Why this frame is the last, if it is.</summary>
        public StreamFrameEnded? Ended { get; }
    }
}
