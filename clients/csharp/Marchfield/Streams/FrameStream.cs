#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Marchfield
{
    /// <summary>A stream's frames, and a mirror that shows each by the time that it is read.</summary>
    public sealed class FrameStream : PushedStream<Frame>
    {
        /// <summary>Of agents that wait unmerged.</summary>
        private const int BacklogBytes = 32 << 20;
        private const int PackedAgentBytes = 57;

        private readonly int backlog;
        private readonly Queue<StreamFrame> frames = new();
        private long bytes;
        /// <summary>What the frames that the reader has fallen behind come to. Its own mirror must not change under it.</summary>
        private (Mirror Mirror, EventBacklog Events)? skipped;

        internal FrameStream(Session session, int backlog) : base(session) => this.backlog = backlog;

        /// <summary>It changes only while a frame is read, on the thread that reads it.</summary>
        public Mirror Mirror { get; } = new();

        private protected override void Hold(StreamFrame frame)
        {
            frames.Enqueue(frame);
            bytes += BytesIn(frame);
            while (frames.Count > 1 && (frames.Count > backlog || bytes > BacklogBytes))
            {
                if (skipped == null)
                {
                    skipped = (new Mirror(), new EventBacklog());
                    skipped.Value.Mirror.CopyFrom(Mirror);
                }
                skipped.Value.Events.Add(frames.Peek());
                skipped.Value.Mirror.Apply(TakeOldest());
            }
        }

        private protected override Frame? Shift()
        {
            if (frames.Count == 0) return null;
            if (skipped is not var (merged, events)) return Mirror.Apply(TakeOldest());
            skipped = null;
            var oldest = TakeOldest();
            events.Add(oldest);
            merged.Apply(oldest);
            Mirror.CopyFrom(merged);
            var keyframe = new Frame(oldest) { Keyframe = true, Events = events.Events.ToList(), Missed = events.Missed };
            keyframe.Entered.AddRange(Mirror.Agents.Values.OrderBy(agent => agent.Id));
            return keyframe;
        }

        private StreamFrame TakeOldest()
        {
            bytes -= BytesIn(frames.Peek());
            return frames.Dequeue();
        }

        /// <summary>Roughly.</summary>
        private static long BytesIn(StreamFrame frame) => frame switch
        {
            PackedFrame packed => PackedAgentBytes * (packed.Entered.Count + packed.Changed.Count),
            PlainFrame plain => PackedAgentBytes * (plain.Entered.Count + plain.Changed.Count),
            _ => ((CompactFrame)frame).Agents.Length,
        };
    }
}
