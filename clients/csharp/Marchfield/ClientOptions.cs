#nullable enable
using System.Security.Cryptography.X509Certificates;

namespace Marchfield
{
    public sealed class ClientOptions
    {
        public string Host { get; set; } = "127.0.0.1";
        public int Port { get; set; } = 7481;
        /// <summary>The path of a Unix socket, to use in place of TCP.</summary>
        public string? Socket { get; set; }
        public string? Token { get; set; }
        /// <summary>Speaks TLS, and trusts the system's authorities.</summary>
        public bool Tls { get; set; }
        /// <summary>Speaks TLS, and trusts only this: your own authority, or the server's self-signed certificate.</summary>
        public X509Certificate2? Authority { get; set; }
        /// <summary>How long to try to replace a connection that is lost, while calls and streams wait. It may be infinite.</summary>
        public double ReconnectSeconds { get; set; }

        internal string Address => Socket ?? $"{Host}:{Port}";

        internal ClientOptions Copy() => (ClientOptions)MemberwiseClone();
    }
}
