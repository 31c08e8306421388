#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Marchfield
{
    /// <summary>Reads the agents of a compact stream into a mirror. docs/reference/compact-frames.md gives the bytes.</summary>
    internal sealed class CompactDecoder
    {
        /// <summary>A record's flags.</summary>
        private const int TierBits = 3, HasLeft = 3, MotionBits = 12, HasHeights = 16, HasHeading = 32, HasTeam = 64;
        /// <summary>Values of the motion bits.</summary>
        private const int ByVelocity = 8, ByRoute = 12;
        private const int Flat = 0, YUp = 1;

        private int up;
        private double step, tickRate;
        private Triple origin;
        /// <summary>Those who change at the next frame even with no record, in order of id.</summary>
        private List<Agent> moving = new(), nextMoving = new();
        private byte[] bytes = Array.Empty<byte>();
        private int position;

        public CompactDecoder CopyFor(Mirror mirror)
        {
            var copy = (CompactDecoder)MemberwiseClone();
            (copy.moving, copy.nextMoving) = (moving.Select(agent => mirror.Agents[agent.Id]).ToList(), new());
            return copy;
        }

        public Point PositionAt(Track track, double tick) => PointOf(origin + track.Follow(tick, tickRate, out _, out _) * step);

        /// <summary>The records and the moving agents are both in order of id, so one pass merges them.</summary>
        public void Read(byte[] records, Mirror mirror, Frame frame)
        {
            (bytes, position) = (records, 0);
            if (frame.Keyframe) moving.Clear();
            if (frame.Keyframe && bytes.Length > 0) (up, step, tickRate, origin) = (Byte(), Double(), Double(), new Triple(Double(), Double(), Double()));
            frame.Changed.Capacity = moving.Count;
            nextMoving.Clear();
            var next = 0;
            for (long id = 0; position < bytes.Length;)
            {
                id += Unsigned();
                for (; next < moving.Count && moving[next].Id <= id; next++)
                    if (moving[next].Id < id) Show(moving[next], frame.Tick, frame.Changed);
                var flags = Byte();
                if (flags == HasLeft) mirror.Leave(id, frame);
                else ReadRecord(mirror.Enter(id), flags, frame);
            }
            for (; next < moving.Count; next++) Show(moving[next], frame.Tick, frame.Changed);
            (moving, nextMoving) = (nextMoving, moving);
        }

        private void ReadRecord(Agent agent, int flags, Frame frame)
        {
            var isNew = agent.Track == null;
            var track = agent.Track ??= new Track();
            agent.Tier = (Tier)(flags & TierBits);
            if ((flags & MotionBits) != 0) Restart(track, flags, frame.Tick);
            if ((flags & HasHeading) != 0) track.Heading = new Triple(Signed(), Signed(), 0);
            agent.Team = (flags & HasTeam) != 0 ? Unsigned() : isNew ? 0 : agent.Team;
            Show(agent, frame.Tick, isNew ? frame.Entered : frame.Changed);
        }

        private void Restart(Track track, int flags, long tick)
        {
            var motion = flags & MotionBits;
            track.Start = track.Follow(tick, tickRate, out _, out _).Rounded + Vector(flags);
            track.Tick = tick;
            track.Velocity = motion == ByVelocity ? Vector(flags) : default;
            track.Heading = default;
            track.Speed = motion == ByRoute ? Unsigned() : 0;
            var counts = motion == ByRoute ? Byte() : 0;
            var (kept, old) = (counts >> 4, track.Waypoints);
            if (kept > old.Length) throw new InvalidDataException("a compact frame keeps waypoints that its agent does not have");
            var waypoints = track.Waypoints = counts == 0 ? Array.Empty<Triple>() : new Triple[kept + (counts & 15)];
            Array.Copy(old, old.Length - kept, waypoints, 0, kept);
            for (var index = kept; index < waypoints.Length; index++)
                waypoints[index] = (index > 0 ? waypoints[index - 1] : track.Start) + Vector(flags);
        }

        private void Show(Agent agent, long tick, List<Agent> shown)
        {
            var at = agent.Track!.Follow(tick, tickRate, out var pace, out var ahead);
            var length = ahead.GroundLength;
            agent.At = PointOf(origin + at * step);
            agent.Velocity = PointOf(pace * (step / Track.VelocityParts));
            agent.Heading = PointOf(new Triple(ahead.X / length, ahead.Y / length, 0));
            shown.Add(agent);
            if (!pace.IsZero) nextMoving.Add(agent);
        }

        private Point PointOf(in Triple given) =>
            up == Flat ? new Point(given.X, given.Y) : up == YUp ? new Point(given.X, given.Height, given.Y) : new Point(given.X, given.Y, given.Height);

        private Triple Vector(int flags) => new Triple(Signed(), Signed(), (flags & HasHeights) != 0 ? Signed() : 0);

        /// <summary>In zigzag order: 0, -1, 1, -2.</summary>
        private long Signed()
        {
            var value = Unsigned();
            return (value >> 1) ^ -(value & 1);
        }

        /// <summary>A LEB128 varint.</summary>
        private long Unsigned()
        {
            long value = 0;
            for (var shift = 0; ; shift += 7)
            {
                var part = Byte();
                value |= (long)(part & 127) << shift;
                if (part < 128) return value;
            }
        }

        private double Double() => BitConverter.Int64BitsToDouble(BinaryPrimitives.ReadInt64LittleEndian(bytes.AsSpan(Claim(8))));

        private int Byte() => bytes[Claim(1)];

        private int Claim(int count) =>
            (position += count) <= bytes.Length ? position - count : throw new InvalidDataException("the agents of a compact frame are cut short");
    }
}
