#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Threading;

namespace Marchfield
{
    /// <summary>One socket. A thread of its own writes whatever could block, so that a caller never waits for the network.</summary>
    internal sealed class Connection : IDisposable
    {
        public const int Request = 0, Reply = 1, Notification = 2;

        /// <summary>As much as the server takes in one read. Smaller requests are gathered into one write.</summary>
        private const int WriteBytes = 64 << 10;
        /// <summary>The empty send buffer of any system takes this much without waiting.</summary>
        private const int DirectBytes = 4 << 10;
        /// <summary>As in Node: an idle connection whose peer has vanished ends in 20 s.</summary>
        private const int KeepAliveIdleSeconds = 10, KeepAliveIntervalSeconds = 1, KeepAliveProbes = 10;
        /// <summary>Options that .NET has, and .NET Standard has no names for.</summary>
        private const SocketOptionName KeepAliveTime = (SocketOptionName)3, KeepAliveRetryCount = (SocketOptionName)16,
            KeepAliveInterval = (SocketOptionName)17;

        private readonly object gate = new object();
        private readonly Action onDrained;
        private List<(uint Id, string Method, byte[] Params)> waiting = new();
        private readonly Writer writer = new();
        private Socket? socket;
        private Stream stream = Stream.Null;
        private bool isWriting, isDisposed;

        public Connection(Action onDrained) => this.onDrained = onDrained;

        /// <summary>Whether the system has taken every request.</summary>
        public bool IsDrained
        {
            get { lock (gate) return !isWriting; }
        }

        /// <summary>It blocks, until another thread disposes of the connection if need be.</summary>
        public Reader Open(ClientOptions options)
        {
            stream = new NetworkStream(Dial(options));
            if (options.Tls || options.Authority != null) stream = Tls.Over(stream, options);
            new Thread(WriteAll) { Name = "marchfield writer", IsBackground = true }.Start();
            return new Reader(stream);
        }

        /// <summary>A small request with no unanswered one before it cannot block, so it is written without waking the thread.</summary>
        public void Send(uint id, string method, byte[] parameters, bool isAlone)
        {
            lock (gate)
            {
                waiting.Add((id, method, parameters));
                if (isWriting || isDisposed) return;
                isWriting = !isAlone || parameters.Length > DirectBytes;
                if (isWriting) Monitor.Pulse(gate);
                else Write(waiting);
            }
        }

        public void Dispose()
        {
            lock (gate)
            {
                if (isDisposed) return;
                isDisposed = true;
                Monitor.Pulse(gate);
            }
            try { socket?.Shutdown(SocketShutdown.Both); }
            catch (Exception error) when (error is SocketException or ObjectDisposedException) { /* It is not connected. */ }
            socket?.Dispose();
        }

        private Socket Dial(ClientOptions options)
        {
            if (options.Socket != null) return Connect(new UnixDomainSocketEndPoint(options.Socket), ProtocolType.Unspecified);
            var failure = new SocketException((int)SocketError.HostNotFound);
            foreach (var address in Dns.GetHostAddresses(options.Host))
            {
                try { return Tuned(Connect(new IPEndPoint(address, options.Port), ProtocolType.Tcp)); }
                catch (SocketException error) { failure = error; }
            }
            throw failure;
        }

        private Socket Connect(EndPoint address, ProtocolType protocol)
        {
            lock (gate)
            {
                if (isDisposed) throw new ObjectDisposedException(nameof(Connection));
                socket?.Dispose();
                socket = new Socket(address.AddressFamily, SocketType.Stream, protocol);
            }
            socket.Connect(address);
            return socket;
        }

        private static Socket Tuned(Socket socket)
        {
            socket.NoDelay = true;
            socket.SetSocketOption(SocketOptionLevel.Socket, SocketOptionName.KeepAlive, true);
            try { SetKeepAliveTimes(socket); }
            catch (Exception error) when (error is SocketException or NotSupportedException) { /* The system's times hold. */ }
            return socket;
        }

        /// <summary>Windows and Mono take the first way, and .NET on other systems the second.</summary>
        private static void SetKeepAliveTimes(Socket socket)
        {
            try
            {
                var onIdleAndInterval = new[] { 1, KeepAliveIdleSeconds * 1000, KeepAliveIntervalSeconds * 1000 };
                socket.IOControl(IOControlCode.KeepAliveValues, MemoryMarshal.AsBytes(onIdleAndInterval.AsSpan()).ToArray(), null);
            }
            catch (PlatformNotSupportedException)
            {
                socket.SetSocketOption(SocketOptionLevel.Tcp, KeepAliveTime, KeepAliveIdleSeconds);
                socket.SetSocketOption(SocketOptionLevel.Tcp, KeepAliveInterval, KeepAliveIntervalSeconds);
                socket.SetSocketOption(SocketOptionLevel.Tcp, KeepAliveRetryCount, KeepAliveProbes);
            }
        }

        private void WriteAll()
        {
            var batch = new List<(uint Id, string Method, byte[] Params)>();
            while (true)
            {
                lock (gate)
                {
                    while (!isWriting && !isDisposed) Monitor.Wait(gate);
                    if (isDisposed) return;
                    (batch, waiting) = (waiting, batch);
                }
                Write(batch);
                lock (gate) isWriting = waiting.Count > 0;
                onDrained();
            }
        }

        /// <summary>It empties the list.</summary>
        private void Write(List<(uint Id, string Method, byte[] Params)> batch)
        {
            try
            {
                foreach (var (id, method, parameters) in batch) Write(id, method, parameters);
                writer.FlushTo(stream);
            }
            catch (Exception)
            {
                // Each runtime's TLS throws its own types. The reading thread now fails too, and reports the loss.
                Dispose();
            }
            batch.Clear();
        }

        private void Write(uint id, string method, byte[] parameters)
        {
            writer.ListHeader(4);
            writer.Long(Request);
            writer.Long(id);
            writer.String(method);
            writer.ListHeader(1);
            var isLarge = parameters.Length >= WriteBytes;
            if (!isLarge) writer.Raw(parameters);
            if (isLarge || writer.Length >= WriteBytes) writer.FlushTo(stream);
            if (isLarge) stream.Write(parameters, 0, parameters.Length);
        }
    }
}
