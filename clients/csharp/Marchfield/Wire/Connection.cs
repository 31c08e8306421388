#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Threading;

namespace Marchfield
{
    /// <summary>One socket. A thread of its own writes the requests, so that a caller never waits for the network.</summary>
    internal sealed class Connection : IDisposable
    {
        public const int Request = 0, Reply = 1, Notification = 2;

        /// <summary>As much as the server takes in one read. Smaller requests are gathered into one write.</summary>
        private const int WriteBytes = 64 << 10;
        /// <summary>As in Node: an idle connection whose peer has vanished ends in 20 s.</summary>
        private const int KeepAliveIdleSeconds = 10, KeepAliveProbes = 10;
        /// <summary>Options that .NET has, and .NET Standard has no names for.</summary>
        private const SocketOptionName KeepAliveTime = (SocketOptionName)3, KeepAliveRetryCount = (SocketOptionName)16,
            KeepAliveInterval = (SocketOptionName)17;
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";

        private readonly object gate = new object();
        private readonly Action onDrained;
        private List<(uint Id, string Method, byte[] Params)> waiting = new();
        private Socket? socket;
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
            Stream stream = new NetworkStream(Dial(options));
            if (options.Tls || options.Authority != null)
            {
                var tls = new SslStream(stream, false, (_, certificate, chain, errors) => IsTrusted(options, certificate, chain, errors));
                tls.AuthenticateAsClient(options.Host);
                stream = tls;
            }
            new Thread(() => WriteAll(stream)) { Name = "marchfield writer", IsBackground = true }.Start();
            return new Reader(stream);
        }

        public void Send(uint id, string method, byte[] parameters)
        {
            lock (gate)
            {
                waiting.Add((id, method, parameters));
                if (!isWriting) Monitor.Pulse(gate);
                isWriting = true;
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
            try
            {
                socket.SetSocketOption(SocketOptionLevel.Tcp, KeepAliveTime, KeepAliveIdleSeconds);
                socket.SetSocketOption(SocketOptionLevel.Tcp, KeepAliveInterval, 1);
                socket.SetSocketOption(SocketOptionLevel.Tcp, KeepAliveRetryCount, KeepAliveProbes);
            }
            catch (Exception error) when (error is SocketException or NotSupportedException) { /* The system's times hold. */ }
            return socket;
        }

        private static bool IsTrusted(ClientOptions options, X509Certificate? certificate, X509Chain? given, SslPolicyErrors errors)
        {
            if (options.Authority == null) return errors == SslPolicyErrors.None;
            if (certificate == null || (errors & ~SslPolicyErrors.RemoteCertificateChainErrors) != 0) return false;
            // .NET Standard cannot be given roots, so the chain may end anywhere, and its end is then compared.
            using var chain = new X509Chain();
            var policy = chain.ChainPolicy;
            policy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            policy.RevocationMode = X509RevocationMode.NoCheck;
            policy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
            policy.ExtraStore.Add(options.Authority);
            if (given != null) policy.ExtraStore.AddRange(given.ChainPolicy.ExtraStore);
            using var leaf = new X509Certificate2(certificate);
            return chain.Build(leaf) &&
                chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData.SequenceEqual(options.Authority.RawData);
        }

        private void WriteAll(Stream stream)
        {
            var writer = new Writer();
            var batch = new List<(uint Id, string Method, byte[] Params)>();
            try
            {
                while (true)
                {
                    lock (gate)
                    {
                        while (waiting.Count == 0 && !isDisposed) Monitor.Wait(gate);
                        if (isDisposed) return;
                        (batch, waiting) = (waiting, batch);
                    }
                    foreach (var (id, method, parameters) in batch) Write(stream, writer, id, method, parameters);
                    writer.FlushTo(stream);
                    batch.Clear();
                    lock (gate) isWriting = waiting.Count > 0;
                    onDrained();
                }
            }
            catch (Exception error) when (error is IOException or ObjectDisposedException or InvalidOperationException)
            {
                // The reading thread then fails too, and reports the loss.
                Dispose();
            }
        }

        private static void Write(Stream stream, Writer writer, uint id, string method, byte[] parameters)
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
