#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Marchfield
{
    /// <summary>
    /// Reads MessagePack, and throws <see cref="InvalidDataException"/> at a value of the wrong type. Given a stream, it
    /// waits for bytes as it needs them, so a message is decoded while it arrives and needs no framing.
    /// </summary>
    internal sealed class Reader
    {
        public enum Kind { Nil, Bool, Integer, Float, String, Bin, List, Map, Other }

        private const int FirstBytes = 64 << 10;
        /// <summary>A count is only a claim until its items have come.</summary>
        private const int MaxReservedItems = 1 << 16;

        private readonly Stream? source;
        /// <summary>Short strings by a hash of their bytes, so that keys and words make no garbage.</summary>
        private readonly string?[] recent = new string?[512];
        private byte[] buffer;
        private int end;

        /// <summary>It may be set back to anywhere in the current message.</summary>
        public int Position { get; set; }

        public Reader(Stream source) => (this.source, buffer) = (source, new byte[FirstBytes]);
        public Reader(byte[] bytes) => (buffer, end) = (bytes, bytes.Length);

        public bool HasUnreadBytes => Position < end;

        public Kind Next => Peek() switch
        {
            < 0x80 or >= 0xe0 or (>= 0xcc and <= 0xd3) => Kind.Integer,
            < 0x90 or 0xde or 0xdf => Kind.Map,
            < 0xa0 or 0xdc or 0xdd => Kind.List,
            < 0xc0 or (>= 0xd9 and <= 0xdb) => Kind.String,
            0xc0 => Kind.Nil,
            0xc2 or 0xc3 => Kind.Bool,
            >= 0xc4 and <= 0xc6 => Kind.Bin,
            0xca or 0xcb => Kind.Float,
            _ => Kind.Other,
        };

        /// <summary>Frees the room of the messages that have been read.</summary>
        public void BeginMessage()
        {
            var unread = end - Position;
            if (unread > Position) return;
            var target = buffer.Length > Writer.KeptBytes ? new byte[Math.Max(unread, FirstBytes)] : buffer;
            Buffer.BlockCopy(buffer, Position, target, 0, unread);
            (buffer, Position, end) = (target, 0, unread);
        }

        /// <summary>Reads a nil, if that is next.</summary>
        public bool Nil()
        {
            if (Peek() != 0xc0) return false;
            Position++;
            return true;
        }

        public bool Bool() => Byte() switch { 0xc2 => false, 0xc3 => true, _ => throw Expected("a boolean") };

        public long Long()
        {
            if (Peek() is 0xca or 0xcb) return (long)Double();
            var tag = Byte();
            return tag switch
            {
                < 0x80 or >= 0xe0 => (sbyte)tag,
                0xcc => Byte(),
                0xcd => BinaryPrimitives.ReadUInt16BigEndian(Take(2)),
                0xce => BinaryPrimitives.ReadUInt32BigEndian(Take(4)),
                0xd0 => (sbyte)Byte(),
                0xd1 => BinaryPrimitives.ReadInt16BigEndian(Take(2)),
                0xd2 => BinaryPrimitives.ReadInt32BigEndian(Take(4)),
                0xcf or 0xd3 => BinaryPrimitives.ReadInt64BigEndian(Take(8)),
                _ => throw Expected("a number"),
            };
        }

        public double Double() => Peek() switch
        {
            0xcb => BitConverter.Int64BitsToDouble(BinaryPrimitives.ReadInt64BigEndian(Take(9).Slice(1))),
            0xca => BitConverter.Int32BitsToSingle(BinaryPrimitives.ReadInt32BigEndian(Take(5).Slice(1))),
            _ => (double)Long(),
        };

        public string String()
        {
            var bytes = Take(StringHeader());
            if (bytes.Length >= 32) return Encoding.UTF8.GetString(bytes);
            var hash = 0;
            foreach (var part in bytes) hash = unchecked(31 * hash + part);
            ref var known = ref recent[hash & (recent.Length - 1)];
            return known != null && IsAsciiOf(known, bytes) ? known : known = Encoding.UTF8.GetString(bytes);
        }

        public T[] Bin<T>() where T : struct => MemoryMarshal.Cast<byte, T>(Take(BinHeader())).ToArray();

        public Point Point() => ListHeader() switch
        {
            2 => new Point(Double(), Double()),
            3 => new Point(Double(), Double(), Double()),
            _ => throw Expected("a point"),
        };

        /// <summary>The number of a word, or 255, which is <c>Unknown</c> in every enum.</summary>
        public byte Word(string[] words) => unchecked((byte)Array.IndexOf(words, String()));

        public (T, T) Pair<T>(Func<Reader, T> read) => ListHeader() == 2 ? (read(this), read(this)) : throw Expected("a pair");

        public List<T> List<T>(Func<Reader, T> read)
        {
            var count = ListHeader();
            var items = new List<T>(Math.Min(count, MaxReservedItems));
            while (count-- > 0) items.Add(read(this));
            return items;
        }

        public Dictionary<string, T> Map<T>(Func<Reader, T> read)
        {
            var entries = new Dictionary<string, T>();
            for (var count = MapHeader(); count > 0; count--) entries[String()] = read(this);
            return entries;
        }

        /// <summary>A key that is nil is left as it was.</summary>
        public T Message<T>(T message) where T : Message
        {
            for (var count = MapHeader(); count > 0; count--)
            {
                var key = String();
                if (!Nil()) message.Read(this, key);
            }
            return message;
        }

        /// <summary>Looks ahead for the string that says what kind of map comes next.</summary>
        public string? Tag(string key)
        {
            var start = Position;
            var tag = Seek(key) && Next == Kind.String ? String() : null;
            Position = start;
            return tag;
        }

        /// <summary>Enters a map, and stops at the value of the first of these keys that it has.</summary>
        public bool Seek(string key, string? otherKey = null)
        {
            for (var count = MapHeader(); count > 0; count--, Skip())
            {
                var found = String();
                if (found == key || found == otherKey) return true;
            }
            return false;
        }

        public object? Any(int depth = 0) => Nil() ? null : Next switch
        {
            Kind.Bool => Bool(),
            Kind.Integer => Long(),
            Kind.Float => Double(),
            Kind.String => String(),
            Kind.Bin => Bin<byte>(),
            Kind.List when depth < Writer.MaxDepth => List(item => item.Any(depth + 1)),
            Kind.Map when depth < Writer.MaxDepth => (object)Map(entry => entry.Any(depth + 1)),
            _ => throw Expected("a plain value"),
        };

        public void Skip()
        {
            for (long values = 1; values > 0; values--)
            {
                switch (Next)
                {
                    case Kind.Nil or Kind.Bool: Position++; break;
                    case Kind.String: Take(StringHeader()); break;
                    case Kind.Bin: Take(BinHeader()); break;
                    case Kind.List: values += ListHeader(); break;
                    case Kind.Map: values += 2L * MapHeader(); break;
                    default: Double(); break;
                }
            }
        }

        public int ListHeader() => Header(0x90, 0xdc, "a list");

        private int MapHeader() => Header(0x80, 0xde, "a map");

        private int Header(int shortTag, int longTag, string what)
        {
            var tag = Byte();
            if ((tag & 0xf0) == shortTag) return tag & 0x0f;
            return (tag & 0xfe) == longTag ? Size(tag - longTag + 1) : throw Expected(what);
        }

        private int StringHeader()
        {
            var tag = Byte();
            if ((tag & 0xe0) == 0xa0) return tag & 0x1f;
            return tag is >= 0xd9 and <= 0xdb ? Size(tag - 0xd9) : throw Expected("a string");
        }

        private int BinHeader() => Next == Kind.Bin ? Size(Byte() - 0xc4) : throw Expected("a bin");

        /// <summary>Of one, two or four bytes.</summary>
        private int Size(int power)
        {
            long size = 0;
            foreach (var part in Take(1 << power)) size = size << 8 | part;
            return size <= int.MaxValue - Position ? (int)size : throw Expected("a size below 2 GiB");
        }

        private static bool IsAsciiOf(string text, ReadOnlySpan<byte> bytes)
        {
            if (text.Length != bytes.Length) return false;
            for (var index = 0; index < bytes.Length; index++)
                if (text[index] != bytes[index]) return false;
            return true;
        }

        private byte Peek()
        {
            if (Position == end) Fill(1);
            return buffer[Position];
        }

        private byte Byte()
        {
            if (Position == end) Fill(1);
            return buffer[Position++];
        }

        private ReadOnlySpan<byte> Take(int count)
        {
            if (count > end - Position) Fill(count);
            Position += count;
            return new ReadOnlySpan<byte>(buffer, Position - count, count);
        }

        private void Fill(int count)
        {
            if (source == null) throw new InvalidDataException("the message is cut short");
            while (count > end - Position)
            {
                if (end == buffer.Length) Array.Resize(ref buffer, Math.Max(Position + count, 2 * buffer.Length));
                var read = source.Read(buffer, end, buffer.Length - end);
                end += read > 0 ? read : throw new EndOfStreamException("the server closed the connection");
            }
        }

        private static InvalidDataException Expected(string what) => new InvalidDataException($"expected {what}");
    }
}
