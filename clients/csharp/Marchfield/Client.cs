#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    /// <summary>
    /// A connection to a server, which any thread may use. A call is sent when it is made, so calls need not wait for each
    /// other. An <c>await</c> goes on in its own synchronization context, which in Unity is the main thread.
    /// </summary>
    public sealed partial class Client : IDisposable, IAsyncDisposable, IReceiver
    {
        /// <summary>Frames: six seconds at 20 Hz. A reader that is further behind is better off with the present.</summary>
        public const int DefaultBacklog = 128;

        private readonly Session session;
        private readonly Link link;

        private Client(ClientOptions options)
        {
            session = new Session(options.ReconnectSeconds > 0);
            link = new Link(options, session);
        }

        /// <summary>
        /// The pushed frames of a plain <c>SubscribeAsync</c>, as they came: to forward, or to read as columns. It is raised on
        /// the thread that reads the socket, so a handler must not wait for a call. A handler that throws ends the client.
        /// </summary>
        public event Action<StreamFrame>? FramePushed;

        /// <summary>Completes when the client has ended for good: with the cause, or with null if you closed it.</summary>
        public Task<MarchfieldException?> Closed => link.Ended;

        public static async Task<Client> ConnectAsync(ClientOptions? options = null, CancellationToken cancellation = default)
        {
            options = options?.Copy() ?? new ClientOptions();
            if (!(options.ReconnectSeconds >= 0))
                throw new ArgumentOutOfRangeException(nameof(options), $"ReconnectSeconds must be 0 or more, not {options.ReconnectSeconds}");
            var client = new Client(options);
            await client.link.StartAsync(cancellation).ConfigureAwait(false);
            return client;
        }

        /// <summary>
        /// Makes the call that the params belong to. The task fails with a <see cref="MarchfieldException"/> if it is refused,
        /// or the connection ends. Cancelling stops the wait, but a call that has been sent still takes effect.
        /// </summary>
        public Task<TResult> CallAsync<TResult>(Request<TResult> request, CancellationToken cancellation = default) =>
            session.CallAsync(request ?? throw new ArgumentNullException(nameof(request)), this, cancellation);

        /// <summary>Opens a stream. When more than <paramref name="backlog"/> frames wait, the oldest are merged into a keyframe.</summary>
        public FrameStream OpenFrames(SubscribeParams request, int backlog = DefaultBacklog)
        {
            var stream = new FrameStream(session, backlog);
            stream.Open(request);
            return stream;
        }

        /// <summary>Opens a stream of a world's events. It takes none away from <c>world.step</c>.</summary>
        public EventStream OpenEvents(SubscribeParams request)
        {
            var withoutAgents = (SubscribeParams)request.ShallowCopy();
            withoutAgents.Agents = false;
            var stream = new EventStream(session);
            stream.Open(withoutAgents);
            return stream;
        }

        /// <summary>Waits until every call made so far is on its way. Await it in a loop that does not await its calls.</summary>
        public Task DrainAsync(CancellationToken cancellation = default) => session.DrainAsync(cancellation);

        /// <summary>Takes no more calls, and ends the connection once those already made have been answered, or on cancellation.</summary>
        public async Task CloseAsync(CancellationToken cancellation = default)
        {
            try { await session.FinishAsync(cancellation).ConfigureAwait(false); }
            finally { Dispose(); }
        }

        public ValueTask DisposeAsync() => new ValueTask(CloseAsync());

        /// <summary>Ends the connection at once, and fails the calls that are waiting.</summary>
        public void Dispose() => link.End(null);

        void IReceiver.Take(StreamFrame frame)
        {
            try { FramePushed?.Invoke(frame); }
            catch (Exception error) { link.End(MarchfieldException.Disconnected($"a handler of FramePushed threw: {error.Message}", error)); }
        }

        void IReceiver.Fail(MarchfieldException? error) { }
    }
}
