using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Marchfield.Tests
{
    internal static class Timing
    {
        private const string World = "speed";
        private const int Side = 256, Items = 10_000, Ticks = 20;
        private static readonly TimeSpan WarmUp = TimeSpan.FromSeconds(0.7), Measured = TimeSpan.FromSeconds(0.5);

        /// <summary>For each line "METHOD FILE", where the file has the params, prints the milliseconds of one call.</summary>
        public static async Task CallsAsync(ClientOptions options)
        {
            await using var client = await Client.ConnectAsync(options);
            while (Console.ReadLine()?.Split(' ', 2) is { } words)
            {
                var request = Program.RequestOf(words[0], File.ReadAllBytes(words[1]));
                var watch = Stopwatch.StartNew();
                try
                {
                    await Program.CallAsync(client, request);
                    Console.WriteLine(watch.Elapsed.TotalMilliseconds);
                }
                catch (MarchfieldException error) { Console.WriteLine($"error {error.Message}"); }
            }
        }

        /// <summary>Prints the client's own figures, on an open grid.</summary>
        public static async Task SpeedAsync(ClientOptions options)
        {
            await using var client = await Client.ConnectAsync(options);
            await client.Map.LoadAsync(new() { Name = World, Rows = Enumerable.Repeat(new string('.', Side), Side).ToList() });
            await client.World.CreateAsync(new() { World = World, Map = World });
            var points = Enumerable.Range(0, Items).Select(index => new Point(1.5 + index % 100 * 2, 1.5 + index / 100 * 2)).ToList();
            var one = new PointsNearestParams { World = World, Points = points.GetRange(0, 1) };
            var listed = new PointsNearestParams { World = World, Points = points };
            var packed = new PointsNearestParams { World = World, Columns = new() { At = points.SelectMany(at => new[] { at.X, at.Y }).ToArray() } };
            var trivial = new WorldListParams();
            await ReportAsync("world.list", 1, () => client.CallAsync(trivial));
            await ReportAsync("the same, pipelined", Items, () => Task.WhenAll(points.Select(_ => client.CallAsync(trivial))));
            await ReportAsync("points.nearest, 1 point", 1, () => client.CallAsync(one));
            await ReportAsync("the same, pipelined", Items, () => Task.WhenAll(points.Select(_ => client.CallAsync(one))));
            await ReportAsync("10,000 points in a list", 1, () => client.CallAsync(listed));
            await ReportAsync("10,000 points in columns", 1, () => client.CallAsync(packed));

            await client.Agents.SpawnAsync(new() { World = World, Agents = points.Select((at, id) => new AgentsSpawnAgent { Id = id, At = at }).ToList() });
            var orders = points.Select((at, id) => (Order)new MoveOrder { Agents = { id }, To = (at.X + 50, at.Y + 50) });
            await client.Orders.SubmitAsync(new() { World = World, Orders = orders.ToList() });
            await client.World.StepAsync(new() { World = World, Ticks = Ticks });
            foreach (var format in new[] { SubscribeFormat.Packed, SubscribeFormat.Compact, SubscribeFormat.Plain })
            {
                var (frames, mirror) = (await RecordAsync(client, format), new Mirror());
                var changed = frames.Select(frame => mirror.Apply(StreamFrame.Parse(frame)).Changed.Count).ToList()[^1];
                await ReportAsync($"a {format} frame in which {changed} change", frames.Count, () =>
                {
                    foreach (var frame in frames) mirror.Apply(StreamFrame.Parse(frame));
                    return Task.CompletedTask;
                });
            }
            await client.World.DestroyAsync(new() { World = World });
            await client.Map.UnloadAsync(new() { Name = World });
        }

        private static async Task<List<byte[]>> RecordAsync(Client client, SubscribeFormat format)
        {
            var frames = new List<byte[]>();
            var stream = await client.SubscribeAsync(new() { World = World, Format = format, Push = false });
            while (frames.Count < Ticks)
            {
                frames.Add((await client.Frames.PullAsync(new() { Subscription = stream.Subscription })).ToMessagePack());
                await client.World.StepAsync(new() { World = World });
            }
            await client.UnsubscribeAsync(new() { Subscription = stream.Subscription });
            return frames;
        }

        private static async Task ReportAsync(string name, int perRound, Func<Task> round)
        {
            for (var warming = Stopwatch.StartNew(); warming.Elapsed < WarmUp;) await round();
            var (cpu, bytes, watch, count) = (Process.GetCurrentProcess().TotalProcessorTime, GC.GetTotalAllocatedBytes(), Stopwatch.StartNew(), 0);
            for (; watch.Elapsed < Measured; count += perRound) await round();
            var elapsed = watch.Elapsed;
            var (ownMs, kilobytes) = ((Process.GetCurrentProcess().TotalProcessorTime - cpu).TotalMilliseconds, (GC.GetTotalAllocatedBytes() - bytes) / 1e3);
            Console.WriteLine($"{name}: {elapsed.TotalMilliseconds / count:G3} ms, {count / elapsed.TotalSeconds:N0} a second; " +
                $"the client takes {ownMs / count:G3} ms of CPU and allocates {kilobytes / count:N1} kB");
        }
    }
}
