#nullable enable
using System;

namespace Marchfield
{
    /// <summary>A point or a vector in the map's own axes: two numbers on a flat map, and three on a 3D one.</summary>
    public readonly struct Point : IEquatable<Point>
    {
        public double X { get; }
        public double Y { get; }
        /// <summary>0 on a flat map.</summary>
        public double Z { get; }
        /// <summary>2 or 3. A point that was never set has 0, and the server refuses it.</summary>
        public int Axes { get; }

        public Point(double x, double y) => (X, Y, Z, Axes) = (x, y, 0, 2);
        public Point(double x, double y, double z) => (X, Y, Z, Axes) = (x, y, z, 3);

        public static implicit operator Point((double X, double Y) point) => new Point(point.X, point.Y);
        public static implicit operator Point((double X, double Y, double Z) point) => new Point(point.X, point.Y, point.Z);
        public static bool operator ==(Point first, Point second) => first.Equals(second);
        public static bool operator !=(Point first, Point second) => !first.Equals(second);

        public bool Equals(Point other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z) && Axes == other.Axes;
        public override bool Equals(object? other) => other is Point point && Equals(point);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        public override string ToString() =>
            Axes == 3 ? FormattableString.Invariant($"({X}, {Y}, {Z})") : FormattableString.Invariant($"({X}, {Y})");
    }
}
