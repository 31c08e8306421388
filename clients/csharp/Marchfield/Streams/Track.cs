#nullable enable
using System;

namespace Marchfield
{
    /// <summary>Along the ground's two axes, and up. It is in steps.</summary>
    internal readonly struct Triple
    {
        public readonly double X, Y, Height;

        public Triple(double x, double y, double height)
        {
            X = x;
            Y = y;
            Height = height;
        }

        public double GroundLength => Math.Sqrt(X * X + Y * Y);
        public bool IsZero => X == 0 && Y == 0 && Height == 0;
        public Triple Rounded => new Triple(Math.Floor(X + 0.5), Math.Floor(Y + 0.5), Math.Floor(Height + 0.5));

        public static Triple operator +(in Triple a, in Triple b) => new Triple(a.X + b.X, a.Y + b.Y, a.Height + b.Height);
        public static Triple operator -(in Triple a, in Triple b) => new Triple(a.X - b.X, a.Y - b.Y, a.Height - b.Height);
        public static Triple operator *(in Triple a, double factor) => new Triple(a.X * factor, a.Y * factor, a.Height * factor);
    }

    /// <summary>How an agent goes on from where it was at a tick. docs/reference/compact-frames.md gives the arithmetic.</summary>
    internal sealed class Track
    {
        /// <summary>Velocities are in this part of a step a second.</summary>
        public const double VelocityParts = 16;

        public long Tick;
        public double Speed;
        public Triple Start, Velocity, Heading;
        /// <summary>It is replaced and never changed, so copies may share it.</summary>
        public Triple[] Waypoints = Array.Empty<Triple>();

        public Track Copy() => (Track)MemberwiseClone();

        /// <summary>Returns where it is.</summary>
        public Triple Follow(double tick, double tickRate, out Triple pace, out Triple ahead)
        {
            var time = (tick - Tick) / tickRate / VelocityParts;
            var at = Start + Velocity * time;
            pace = ahead = Velocity;
            var left = Speed * time;
            foreach (var waypoint in Waypoints)
            {
                var leg = ahead = waypoint - at;
                var length = leg.GroundLength;
                if (length > 0 && left < length)
                {
                    at += leg * (left / length);
                    pace = leg * (Speed / length);
                    break;
                }
                left -= length;
                at = waypoint;
            }
            if (!Heading.IsZero) ahead = Heading;
            return at;
        }
    }
}
