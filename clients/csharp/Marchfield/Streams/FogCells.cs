#nullable enable
using System;

namespace Marchfield
{
    public enum FogState { Unexplored, Explored, Visible }

    /// <summary>A team's fog of war. Cell <c>x, y</c> is bit <c>x % 32</c> of word <c>y * RowWords + x / 32</c> of each bitmap.</summary>
    public sealed class FogCells
    {
        private readonly uint[] explored, visible;

        internal FogCells(long width, long height)
        {
            (Width, Height) = ((int)width, (int)height);
            (explored, visible) = (new uint[RowWords * Height], new uint[RowWords * Height]);
        }

        public int Width { get; }
        public int Height { get; }
        public int RowWords => (Width + 31) / 32;
        public ReadOnlySpan<uint> Explored => explored;
        public ReadOnlySpan<uint> Visible => visible;

        /// <summary>By column and row. A cell off the grid is unexplored.</summary>
        public FogState StateAt(int x, int y)
        {
            if (x < 0 || x >= Width || y < 0 || y >= Height) return FogState.Unexplored;
            var (word, bit) = (y * RowWords + x / 32, 1u << x % 32);
            return (visible[word] & bit) != 0 ? FogState.Visible : (explored[word] & bit) != 0 ? FogState.Explored : FogState.Unexplored;
        }

        internal void Set(long word, long exploredBits, long visibleBits) => (explored[word], visible[word]) = ((uint)exploredBits, (uint)visibleBits);

        internal FogCells Copy()
        {
            var copy = new FogCells(Width, Height);
            explored.CopyTo(copy.explored, 0);
            visible.CopyTo(copy.visible, 0);
            return copy;
        }
    }
}
