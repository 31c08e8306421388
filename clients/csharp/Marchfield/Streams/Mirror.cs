#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Marchfield
{
    /// <summary>What a stream shows, kept up from its frames. They may be of any format, and come by any way.</summary>
    public sealed class Mirror
    {
        private readonly Dictionary<long, Agent> agents = new();
        /// <summary>While a keyframe is applied: those who were in view before it.</summary>
        private Dictionary<long, Agent>? earlier;
        private CompactDecoder compact = new();
        private long number;

        /// <summary>By id, as of the latest frame.</summary>
        public IReadOnlyDictionary<long, Agent> Agents => agents;
        public FogCells? Fog { get; private set; }
        public long Tick { get; private set; }

        /// <summary>In a compact stream, where an agent is going to be at a tick, which may be a fraction. Otherwise its <c>At</c>.</summary>
        public Point PositionAt(Agent agent, double tick) => agent.Track == null ? agent.At : compact.PositionAt(agent.Track, tick);

        /// <exception cref="InvalidOperationException">The frame is a delta that does not come next.</exception>
        public Frame Apply(StreamFrame given)
        {
            if (!given.Keyframe && given.Number != number + 1)
                throw new InvalidOperationException($"frame {given.Number} cannot follow frame {number}; ask for a keyframe");
            var frame = new Frame(given);
            if (given.Keyframe) Clear();
            switch (given)
            {
                case PackedFrame packed:
                    foreach (var id in Words(packed.Left)) Leave(id, frame);
                    Show(packed.Entered, frame.Entered);
                    Show(packed.Changed, frame.Changed);
                    Show(packed.Fog);
                    break;
                case PlainFrame plain:
                    foreach (var id in plain.Left) Leave(id, frame);
                    Show(plain.Entered, frame.Entered);
                    Show(plain.Changed, frame.Changed);
                    Show(plain.Fog);
                    break;
                case CompactFrame records:
                    compact.Read(records.Agents, this, frame);
                    Show(records.Fog);
                    break;
            }
            (Tick, number, earlier) = (given.Tick, given.Number, null);
            return frame;
        }

        /// <summary>The agent of that id, which is added if it is not in view.</summary>
        internal Agent Enter(long id)
        {
            if (agents.TryGetValue(id, out var agent)) return agent;
            agent = agents[id] = earlier?.GetValueOrDefault(id) ?? new Agent(id);
            agent.Track = null;
            return agent;
        }

        internal void Leave(long id, Frame frame)
        {
            if (agents.Remove(id, out var agent)) agent.Track = null;
            frame.Left.Add(id);
        }

        /// <summary>Takes on the state of another, and shares nothing with it.</summary>
        internal void CopyFrom(Mirror other)
        {
            Clear();
            foreach (var source in other.agents.Values)
            {
                var agent = Enter(source.Id);
                agent.Set(source.At, source.Velocity, source.Heading, source.Team, source.Tier);
                agent.Track = source.Track?.Copy();
            }
            (Tick, number, earlier, Fog, compact) = (other.Tick, other.number, null, other.Fog?.Copy(), other.compact.CopyFor(this));
        }

        private void Clear()
        {
            (earlier, Fog) = (new Dictionary<long, Agent>(agents), null);
            agents.Clear();
        }

        private void Show(AgentColumns columns, List<Agent> shown)
        {
            var count = columns.Id.Length;
            if (count == 0) return;
            var (at, velocity, heading) = (columns.At, columns.Velocity, columns.Heading);
            var axes = at.Length / count;
            shown.Capacity = count;
            for (int index = 0, first = 0; index < count; index++, first += axes)
            {
                var agent = Enter(columns.Id[index]);
                var position = axes == 2 ? new Point(at[first], at[first + 1]) : new Point(at[first], at[first + 1], at[first + 2]);
                agent.Set(position, Vector(velocity, first, axes), Vector(heading, first, axes), columns.Team[index], (Tier)columns.Tier[index]);
                shown.Add(agent);
            }
        }

        private void Show(List<StreamedAgent> given, List<Agent> shown)
        {
            shown.AddRange(given.Select(source =>
            {
                var agent = Enter(source.Id);
                agent.Set(source.At, source.Velocity, source.Heading, source.Team, source.Tier);
                return agent;
            }));
        }

        private void Show(PackedFog? fog)
        {
            if (fog == null) return;
            Fog ??= new FogCells(fog.Width, fog.Height);
            Span<uint> words = Words(fog.Word), explored = Words(fog.Explored), visible = Words(fog.Visible);
            for (var index = 0; index < words.Length; index++) Fog.Set(words[index], explored[index], visible[index]);
        }

        private void Show(PlainFog? fog)
        {
            if (fog == null) return;
            Fog ??= new FogCells(fog.Width, fog.Height);
            for (var index = 0; index < fog.Word.Count; index++) Fog.Set(fog.Word[index], fog.Explored[index], fog.Visible[index]);
        }

        private static Span<uint> Words(byte[] bin) => MemoryMarshal.Cast<byte, uint>(bin.AsSpan());

        private static Point Vector(float[] numbers, int first, int axes) =>
            axes == 2 ? new Point(numbers[first], numbers[first + 1]) : new Point(numbers[first], numbers[first + 1], numbers[first + 2]);
    }
}
