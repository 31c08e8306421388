#nullable enable
using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    /// <summary>The thread that keeps a session connected: it dials, greets, reads until the connection is lost, and dials again.</summary>
    internal sealed class Link
    {
        /// <summary>Between tries to connect. The delay doubles.</summary>
        private const double FirstDelaySeconds = 0.05, MaxDelaySeconds = 2;

        private readonly ClientOptions options;
        private readonly Session session;
        private readonly TaskCompletionSource<bool> started = new(TaskCreationOptions.RunContinuationsAsynchronously);
        private readonly TaskCompletionSource<MarchfieldException?> ended = new(TaskCreationOptions.RunContinuationsAsynchronously);
        private readonly Random random = new(Guid.NewGuid().GetHashCode());
        private volatile Connection? connection;
        private volatile MarchfieldException? latestFailure;

        public Link(ClientOptions options, Session session) => (this.options, this.session) = (options, session);

        public Task<MarchfieldException?> Ended => ended.Task;

        public async Task StartAsync(CancellationToken cancellation)
        {
            cancellation.ThrowIfCancellationRequested();
            new Thread(Run) { Name = "marchfield reader", IsBackground = true }.Start();
            using var registration = cancellation.Register(() => { if (started.TrySetCanceled(cancellation)) End(null); });
            await started.Task.ConfigureAwait(false);
        }

        /// <summary>There is no error if the client's own user ended it.</summary>
        public void End(MarchfieldException? error)
        {
            if (!ended.TrySetResult(error)) return;
            session.End(error);
            connection?.Dispose();
            if (error != null) started.TrySetException(error);
        }

        private void Run()
        {
            try
            {
                var reader = Connect();
                started.TrySetResult(true);
                while (true)
                {
                    latestFailure = ReadUntilLost(reader);
                    if (options.ReconnectSeconds == 0 || Ended.IsCompleted) throw latestFailure;
                    session.Detach();
                    reader = Reconnect();
                }
            }
            catch (MarchfieldException error) { End(error); }
        }

        private Reader Connect()
        {
            var dialled = connection = new Connection(session.NoteDrained);
            try
            {
                // Without the fence, this thread and one that ends the link could each miss the other's write.
                Thread.MemoryBarrier();
                if (Ended.IsCompleted) throw new ObjectDisposedException(nameof(Client));
                var reader = dialled.Open(options);
                session.Attach(dialled, Greet(dialled, reader).RunId);
                return reader;
            }
            catch (Exception error)
            {
                dialled.Dispose();
                throw error as MarchfieldException ?? Lost($"cannot connect to {options.Address}", error);
            }
        }

        private HelloResult Greet(Connection dialled, Reader reader)
        {
            dialled.Send(0, "hello", new HelloParams { Token = options.Token }.ToMessagePack(), isAlone: true);
            if (reader.ListHeader() != 4 || reader.Long() != Connection.Reply) throw new InvalidDataException("expected a reply");
            reader.Skip();
            return reader.Nil() ? reader.Message(new HelloResult()) : throw MarchfieldException.Parse(reader.String());
        }

        private MarchfieldException ReadUntilLost(Reader reader)
        {
            try
            {
                while (true) session.Receive(reader);
            }
            catch (Exception error)
            {
                connection!.Dispose();
                return Lost($"the connection to {options.Address} is lost", error);
            }
        }

        private Reader Reconnect()
        {
            // A timer, since a try may itself hang.
            var milliseconds = options.ReconnectSeconds * 1000;
            using var deadline = new Timer(GiveUp, null, milliseconds < int.MaxValue ? (int)milliseconds : Timeout.Infinite, Timeout.Infinite);
            for (var delay = FirstDelaySeconds; ; delay = Math.Min(2 * delay, MaxDelaySeconds))
            {
                // At random, so that the clients of a server that has restarted do not all come at once.
                if (Ended.Wait(TimeSpan.FromSeconds(delay * (1 + random.NextDouble()) / 2))) throw latestFailure!;
                try { return Connect(); }
                catch (MarchfieldException error)
                {
                    if (error.Code == "unauthorized") throw MarchfieldException.Disconnected($"cannot reconnect: {error.Message}", error);
                    latestFailure = error;
                }
            }
        }

        private void GiveUp(object? _) =>
            End(MarchfieldException.Disconnected($"not back within {options.ReconnectSeconds} s: {latestFailure!.Detail}", latestFailure));

        private static MarchfieldException Lost(string what, Exception error) => MarchfieldException.Disconnected(
            error is InvalidDataException
                ? $"{what}: the other end does not speak MessagePack-RPC ({error.Message}); is this the HTTP port?"
                : $"{what}: {error.Message}",
            error);
    }
}
