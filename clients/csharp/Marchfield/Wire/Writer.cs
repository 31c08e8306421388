#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Marchfield
{
    /// <summary>Writes MessagePack. A null of any type is nil.</summary>
    internal sealed class Writer
    {
        /// <summary>A larger buffer is given up after use, so that one snapshot does not hold memory for good.</summary>
        public const int KeptBytes = 8 << 20;
        /// <summary>Twice what the server takes. It stops a list that holds itself before the stack overflows.</summary>
        public const int MaxDepth = 64;

        [ThreadStatic] private static Writer? spare;

        private byte[] buffer = new byte[4096];
        /// <summary>How many the innermost message has written.</summary>
        private int keys;
        private int depth;

        public int Length { get; private set; }

        public static byte[] Encode(Message message, string? requestKey = null)
        {
            var writer = spare ?? new Writer();
            spare = null;
            writer.Message(message, requestKey);
            var bytes = writer.buffer.AsSpan(0, writer.Length).ToArray();
            writer.Length = 0;
            if (writer.buffer.Length <= KeptBytes) spare = writer;
            return bytes;
        }

        public void FlushTo(System.IO.Stream stream)
        {
            if (Length > 0) stream.Write(buffer, 0, Length);
            Length = 0;
        }

        public void Raw(ReadOnlySpan<byte> bytes) => bytes.CopyTo(Claim(bytes.Length));
        public void Nil() => Byte(0xc0);
        public void Bool(bool value) => Byte(value ? 0xc3 : 0xc2);
        public void ListHeader(int count) => Header(count, 0x90, 0xdc);

        public void Long(long value)
        {
            if (value >= -32 && value < 128) Byte((int)value);
            else if (value >= 0 && value <= ushort.MaxValue) BinaryPrimitives.WriteUInt16BigEndian(Tagged(0xcd, 2), (ushort)value);
            else if (value >= 0 && value <= uint.MaxValue) BinaryPrimitives.WriteUInt32BigEndian(Tagged(0xce, 4), (uint)value);
            else BinaryPrimitives.WriteInt64BigEndian(Tagged(0xd3, 8), value);
        }

        public void Double(double value) =>
            BinaryPrimitives.WriteInt64BigEndian(Tagged(0xcb, 8), BitConverter.DoubleToInt64Bits(value));

        public void String(string? value)
        {
            if (IsNil(value)) return;
            var count = Encoding.UTF8.GetByteCount(value);
            if (count < 32) Byte(0xa0 | count);
            else Sized(count, 0xda);
            Encoding.UTF8.GetBytes(value, Claim(count));
        }

        /// <summary>Packed numbers are little-endian, as is every processor that Unity runs on.</summary>
        public void Bin<T>(ReadOnlyMemory<T> numbers) where T : struct
        {
            var bytes = MemoryMarshal.AsBytes(numbers.Span);
            Sized(bytes.Length, 0xc5);
            Raw(bytes);
        }

        public void Point(Point point)
        {
            ListHeader(point.Axes);
            if (point.Axes == 0) return;
            Double(point.X);
            Double(point.Y);
            if (point.Axes == 3) Double(point.Z);
        }

        public void Word(int number, string[] words) => String(number < words.Length ? words[number] : "unknown");

        public void Optional<T>(T? value, Action<Writer, T> write) where T : struct
        {
            if (value.HasValue) write(this, value.Value);
            else Nil();
        }

        public void Pair<T>((T, T) pair, Action<Writer, T> write)
        {
            ListHeader(2);
            write(this, pair.Item1);
            write(this, pair.Item2);
        }

        public void List<T>(List<T>? items, Action<Writer, T> write)
        {
            if (IsNil(items)) return;
            ListHeader(items.Count);
            foreach (var item in items) write(this, item);
        }

        public void Map<T>(Dictionary<string, T>? entries, Action<Writer, T> write)
        {
            if (IsNil(entries)) return;
            Header(entries.Count, 0x80, 0xde);
            foreach (var (key, value) in entries)
            {
                String(key);
                write(this, value);
            }
        }

        public Writer Key(string key)
        {
            keys++;
            String(key);
            return this;
        }

        public void Message(Message? message, string? requestKey = null)
        {
            if (IsNil(message)) return;
            var (start, outerKeys) = (Length, keys);
            keys = 0;
            Byte(0);
            message.Write(this);
            if (requestKey != null) Key("requestKey").String(requestKey);
            var (end, count) = (Length, keys);
            // The header was given one byte, which counts to 15.
            var growth = count < 16 ? 0 : count <= ushort.MaxValue ? 2 : 4;
            Claim(growth);
            if (growth > 0) Buffer.BlockCopy(buffer, start + 1, buffer, start + 1 + growth, end - start - 1);
            Length = start;
            Header(count, 0x80, 0xde);
            (Length, keys) = (end + growth, outerKeys);
        }

        /// <summary>For a key that takes values of several types.</summary>
        public void Any(object? value)
        {
            if (++depth > MaxDepth) throw new ArgumentException($"the params are nested more than {MaxDepth} deep");
            switch (value)
            {
                case null: Nil(); break;
                case bool flag: Bool(flag); break;
                case string text: String(text); break;
                case sbyte or byte or short or ushort or int or uint or long: Long(Convert.ToInt64(value)); break;
                case float or double or decimal or ulong: Double(Convert.ToDouble(value)); break;
                case Point point: Point(point); break;
                case byte[] bytes: Bin<byte>(bytes); break;
                case Message message: Message(message); break;
                case IDictionary entries:
                    Header(entries.Count, 0x80, 0xde);
                    foreach (DictionaryEntry entry in entries)
                    {
                        Any(entry.Key);
                        Any(entry.Value);
                    }
                    break;
                case IEnumerable items: List(items.Cast<object?>().ToList(), (writer, item) => writer.Any(item)); break;
                case System.Runtime.CompilerServices.ITuple tuple:
                    ListHeader(tuple.Length);
                    for (var index = 0; index < tuple.Length; index++) Any(tuple[index]);
                    break;
                default: throw new ArgumentException($"a call cannot carry a {value.GetType()}");
            }
            depth--;
        }

        private bool IsNil([System.Diagnostics.CodeAnalysis.NotNullWhen(false)] object? value)
        {
            if (value == null) Nil();
            return value == null;
        }

        private void Header(int count, int shortTag, int longTag)
        {
            if (count < 16) Byte(shortTag | count);
            else Sized(count, longTag);
        }

        /// <summary>The tag for a size of 32 bits always follows that for 16.</summary>
        private void Sized(int size, int tag)
        {
            if (size <= ushort.MaxValue) BinaryPrimitives.WriteUInt16BigEndian(Tagged(tag, 2), (ushort)size);
            else BinaryPrimitives.WriteInt32BigEndian(Tagged(tag + 1, 4), size);
        }

        private void Byte(int value) => Claim(1)[0] = (byte)value;

        private Span<byte> Tagged(int tag, int count)
        {
            var bytes = Claim(1 + count);
            bytes[0] = (byte)tag;
            return bytes.Slice(1);
        }

        private Span<byte> Claim(int count)
        {
            if (count > buffer.Length - Length) Array.Resize(ref buffer, Math.Max(checked(Length + count + 4096), 2 * buffer.Length));
            Length += count;
            return new Span<byte>(buffer, Length - count, count);
        }
    }
}
