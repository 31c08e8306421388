using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield.Tests
{
    /// <summary>What only the C# client has. test/clients/csharp.test.ts runs each method, and it throws if it fails.</summary>
    internal static class Checks
    {
        private const string World = "w";

        public static async Task Cancelling(ClientOptions options)
        {
            await Throws<OperationCanceledException>(Client.ConnectAsync(options, new CancellationToken(true)));
            await using var client = await StartAsync(options);
            await Throws<OperationCanceledException>(client.World.StepAsync(new() { World = World }, new CancellationToken(true)));
            Equal(0, (await client.World.HashAsync(new() { World = World })).Tick);

            // The reading thread is held, so the cancellation comes after the calls are sent and before their replies.
            using var hold = new SemaphoreSlim(0);
            var isHeld = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            client.FramePushed += _ => { if (isHeld.TrySetResult(true)) hold.Wait(); };
            await client.SubscribeAsync(new() { World = World });
            await isHeld.Task;
            using var source = new CancellationTokenSource();
            var stream = client.SubscribeAsync(new() { World = World }, source.Token);
            var step = client.World.StepAsync(new() { World = World }, source.Token);
            source.Cancel();
            hold.Release();
            await Throws<OperationCanceledException>(step);
            await Throws<OperationCanceledException>(stream);
            Equal(1, (await client.World.HashAsync(new() { World = World })).Tick);
            Equal(1, (await client.World.StatsAsync(new() { World = World })).Subscriptions);

            using var events = client.OpenEvents(new() { World = World });
            using var impatient = new CancellationTokenSource();
            var next = events.GetAsyncEnumerator(impatient.Token).MoveNextAsync().AsTask();
            impatient.Cancel();
            await Throws<OperationCanceledException>(next);
        }

        public static async Task Pipelining(ClientOptions options)
        {
            options.ReconnectSeconds = double.PositiveInfinity;
            await using var client = await StartAsync(options);
            var callers = Enumerable.Range(0, 4).Select(_ => Task.Run(async () =>
            {
                var steps = Enumerable.Range(0, 700).Select(_ => client.World.StepAsync(new() { World = World })).ToList();
                await client.DrainAsync();
                var ticks = (await Task.WhenAll(steps)).Select(step => step.Tick).ToList();
                Equal(true, ticks.SequenceEqual(ticks.OrderBy(tick => tick)));
                return ticks;
            }));
            Equal(2800, (await Task.WhenAll(callers)).SelectMany(ticks => ticks).Distinct().Count());

            var reused = new WorldStepParams { World = World, Ticks = 1 };
            var first = client.CallAsync(reused);
            reused.Ticks = 10;
            Equal((2811L, 2801L, (string?)null), ((await client.CallAsync(reused)).Tick, (await first).Tick, reused.RequestKey));
        }

        /// <summary>The other end answers the greeting, and then reads nothing.</summary>
        public static async Task Backpressure(ClientOptions options)
        {
            var client = await Client.ConnectAsync(options);
            var upload = client.World.UploadAsync(new() { World = World, Data = new byte[64 << 20] });
            await Throws<OperationCanceledException>(client.DrainAsync(new CancellationTokenSource(200).Token));
            await Throws<OperationCanceledException>(client.CloseAsync(new CancellationTokenSource(50).Token));
            Equal("disconnected", (await Throws<MarchfieldException>(upload)).Code);
            Equal(null, await client.Closed);
        }

        /// <summary>As in Unity, one thread has a context and runs what is posted to it.</summary>
        public static Task MainThread(ClientOptions options)
        {
            var context = new OneThread();
            SynchronizationContext.SetSynchronizationContext(context);
            var game = PlayAsync(Environment.CurrentManagedThreadId);
            while (!game.IsCompleted) context.Posted.Take()();
            return game;

            async Task PlayAsync(int main)
            {
                await using var client = await StartAsync(options);
                using var frames = client.OpenFrames(new() { World = World });
                var steps = client.World.StepAsync(new() { World = World, Ticks = 5 });
                await foreach (var frame in frames)
                {
                    Equal((main, frame.Tick), (Environment.CurrentManagedThreadId, frames.Mirror.Tick));
                    if (frame.Tick == 5) break;
                }
                await steps;
                Equal(main, Environment.CurrentManagedThreadId);
                // A game that blocks its main thread on a call must not hang.
                Equal(5, client.World.HashAsync(new() { World = World }).Result.Tick);
            }
        }

        public static async Task FallingBehind(ClientOptions options)
        {
            await using var client = await StartAsync(options);
            var request = new SubscribeParams { World = World, Format = SubscribeFormat.Compact };
            using FrameStream prompt = client.OpenFrames(request), slow = client.OpenFrames(request, backlog: 3);
            await client.Orders.SubmitAsync(new() { World = World, Orders = { new MoveOrder { Agents = { 1 }, To = (30.5, 0.5) } } });
            await client.World.StepAsync(new() { World = World, Ticks = 2 });
            await ReadToAsync(slow, 2);
            var (agent, at) = (slow.Mirror.Agents[1], slow.Mirror.Agents[1].At);
            await client.Agents.RemoveAsync(new() { World = World, Ids = { 2 } });
            await client.World.StepAsync(new() { World = World, Ticks = 40 });
            await ReadToAsync(prompt, 42);
            Equal((2L, at, 2), (slow.Mirror.Tick, agent.At, slow.Mirror.Agents.Count));

            Equal(true, slow.TryRead(out var merged) && merged.Keyframe && merged.Entered.Single() == agent);
            await ReadToAsync(slow, 42);
            Equal(prompt.Mirror.Agents[1].At, agent.At);
            Equal(true, agent.At.X > at.X && slow.Mirror.PositionAt(agent, 42.5).X > agent.At.X);
            Equal((false, false), (slow.TryRead(out _), slow.IsFinished));
            client.Dispose();
            Equal((false, true), (slow.TryRead(out _), slow.IsFinished));
        }

        /// <summary>The test cuts the connection once, among the pulls.</summary>
        public static async Task Pulling(ClientOptions options)
        {
            options.ReconnectSeconds = 50;
            await using var client = await StartAsync(options);
            var id = (await client.SubscribeAsync(new() { World = World, Push = false })).Subscription;
            await client.Orders.SubmitAsync(new() { World = World, Orders = { new MoveOrder { Agents = { 1 }, To = (30.5, 0.5) } } });
            var (mirror, keyframes) = (new Mirror(), 0);
            for (var number = 1L; number <= 40; number++)
            {
                await client.World.StepAsync(new() { World = World });
                var frame = await client.Frames.PullAsync(new() { Subscription = id, After = number - 1 });
                Equal((id, number, number), (frame.Subscription, frame.Number, frame.Tick));
                if (mirror.Apply(frame).Keyframe) keyframes++;
            }
            Equal((2, (await client.Agents.GetAsync(new() { World = World })).Agents[0].At), (keyframes, mirror.Agents[1].At));
            await client.UnsubscribeAsync(new() { Subscription = id });
            Equal("unknownSubscription", (await Throws<MarchfieldException>(client.Frames.PullAsync(new() { Subscription = id }))).Code);
        }

        /// <summary>The other end answers the first call with a result of the wrong type, and the second rightly.</summary>
        public static async Task BadResult(ClientOptions options)
        {
            await using var client = await Client.ConnectAsync(options);
            Equal("badMessage", (await Throws<MarchfieldException>(client.World.StepAsync(new() { World = World }))).Code);
            Equal(7, (await client.World.StepAsync(new() { World = World })).Tick);
        }

        public static async Task Columns(ClientOptions options)
        {
            await using var client = await StartAsync(options);
            var reused = new[] { 0.5, 0.5, -9, -9, 20.5, 0.5, 20.5, 0.5 };
            var found = await client.Paths.FindAsync(new() { World = World, Columns = new() { From = reused.AsMemory(0, 4), To = reused.AsMemory(4) } });
            Equal("Complete OffMap", string.Join(' ', found.Columns!.Status.Select(status => (PathStatus)status)));
            Equal((20.0, 2u), (found.Columns.Length[0], found.Columns.PointCount[0]));
        }

        public static async Task BadParams(ClientOptions options)
        {
            await using var client = await StartAsync(options);
            var unset = await Throws<MarchfieldException>(client.Agents.SpawnAsync(new() { World = World, Agents = { new() { Id = 3 } } }));
            Equal(true, unset.Message.StartsWith("badParams: agents[0].at"));
            Equal("badParams", (await Throws<MarchfieldException>(client.World.StepAsync(new()))).Code);
            var endless = new List<object>();
            endless.Add(endless);
            foreach (var mind in new object[] { endless, new Random() })
                await Throws<ArgumentException>(Task.Run(() => client.Minds.DefineAsync(new() { World = World, Minds = new() { mind } })));

            client.FramePushed += _ => throw new InvalidOperationException("mine");
            await client.SubscribeAsync(new() { World = World });
            Equal("mine", (await client.Closed)!.InnerException!.Message);
        }

        public static async Task WrongPort(ClientOptions options) =>
            Equal(true, (await Throws<MarchfieldException>(Client.ConnectAsync(options))).Detail.EndsWith("is this the HTTP port?"));

        private static async Task<Client> StartAsync(ClientOptions options)
        {
            var client = await Client.ConnectAsync(options);
            await client.Map.LoadAsync(new() { Name = "m", Rows = new() { new string('.', 40), new string('.', 40) } });
            await client.World.CreateAsync(new() { World = World, Map = "m" });
            await client.Agents.SpawnAsync(new() { World = World, Agents = { new() { Id = 1, At = (0.5, 0.5) }, new() { Id = 2, At = (39.5, 1.5) } } });
            return client;
        }

        private static async Task ReadToAsync(FrameStream stream, long tick)
        {
            var frames = stream.GetAsyncEnumerator();
            while (stream.Mirror.Tick < tick) Equal(true, await frames.MoveNextAsync());
        }

        private static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0)
        {
            if (!Equals(expected, actual)) throw new InvalidOperationException($"line {line}: expected {expected}, received {actual}");
        }

        private static async Task<T> Throws<T>(Task task, [CallerLineNumber] int line = 0) where T : Exception
        {
            try { await task; }
            catch (T error) { return error; }
            throw new InvalidOperationException($"line {line}: expected a {typeof(T)}");
        }

        private sealed class OneThread : SynchronizationContext
        {
            public readonly BlockingCollection<Action> Posted = new();

            public override void Post(SendOrPostCallback callback, object? state) => Posted.Add(() => callback(state));
        }
    }
}
