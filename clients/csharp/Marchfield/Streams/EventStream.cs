#nullable enable
using System.Collections.Generic;

namespace Marchfield
{
    /// <summary>A world's events, one by one.</summary>
    public sealed class EventStream : PushedStream<WorldEvent>
    {
        private readonly EventBacklog waiting = new();

        internal EventStream(Session session) : base(session) { }

        private protected override void Hold(StreamFrame frame)
        {
            waiting.Add(frame);
            if (frame.Ended == StreamFrameEnded.WorldStopped) End(new MarchfieldException("badState", "the world is stopped after a fault"));
        }

        private protected override WorldEvent? Shift()
        {
            if (waiting.Missed == 0) return waiting.Events.TryDequeue(out var next) ? next : null;
            var gap = new MissedEvents(waiting.Missed);
            waiting.Missed = 0;
            return gap;
        }
    }

    /// <summary>Stands in an <see cref="EventStream"/> where events were lost.</summary>
    public sealed class MissedEvents : WorldEvent
    {
        internal MissedEvents(long count) => Count = count;

        public long Count { get; }
    }

    /// <summary>Events that wait for their reader. A gap is before all of them, so one in the middle takes the earlier too.</summary>
    internal sealed class EventBacklog
    {
        /// <summary>As many as the server keeps for a slow reader.</summary>
        private const int KeptEvents = 262_144;

        public readonly Queue<WorldEvent> Events = new();
        public long Missed;

        public void Add(StreamFrame frame)
        {
            if (frame.Missed > 0)
            {
                Missed += frame.Missed + Events.Count;
                Events.Clear();
            }
            foreach (var each in frame.Events) Events.Enqueue(each);
            for (; Events.Count > KeptEvents; Missed++) Events.Dequeue();
        }
    }
}
