#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace Marchfield
{
    internal static class Tls
    {
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1", AlternativeNames = "2.5.29.17";
        /// <summary>The DER tags of an alternative name.</summary>
        private const int DnsName = 0x82, IpAddress = 0x87;

        public static Stream Over(Stream plain, ClientOptions options)
        {
            string? fault = null;
            var tls = new SslStream(plain, false, (_, certificate, chain, errors) => (fault = FaultOf(options, certificate, chain, errors)) == null);
            try { tls.AuthenticateAsClient(options.Host); }
            catch (Exception error) when (fault != null) { throw new AuthenticationException($"its certificate {fault}", error); }
            return tls;
        }

        private static string? FaultOf(ClientOptions options, X509Certificate? certificate, X509Chain? given, SslPolicyErrors errors)
        {
            if (certificate == null) return "is missing";
            if (options.Authority == null) return errors == SslPolicyErrors.None ? null : $"is not one that the system trusts ({errors})";
            using var leaf = new X509Certificate2(certificate);
            if (!IsFrom(options.Authority, leaf, given)) return "is out of date, or does not come from the Authority";
            return IsFor(options.Host, leaf) ? null : $"is not for {options.Host}";
        }

        /// <summary>.NET Standard cannot be given roots, so the chain may end anywhere, and its end is then compared.</summary>
        private static bool IsFrom(X509Certificate2 authority, X509Certificate2 leaf, X509Chain? given)
        {
            using var chain = new X509Chain();
            var policy = chain.ChainPolicy;
            policy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            policy.RevocationMode = X509RevocationMode.NoCheck;
            policy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
            policy.ExtraStore.Add(authority);
            if (given != null) policy.ExtraStore.AddRange(given.ChainPolicy.ExtraStore);
            return chain.Build(leaf) && chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData.SequenceEqual(authority.RawData);
        }

        /// <summary>Mono reports no wrong name when it does not know the authority, so the names are compared here.</summary>
        private static bool IsFor(string host, X509Certificate2 leaf)
        {
            var address = IPAddress.TryParse(host, out var parsed) ? parsed.GetAddressBytes() : null;
            if (leaf.Extensions[AlternativeNames] is not { } extension) return Matches(host, leaf.GetNameInfo(X509NameType.SimpleName, false));
            ReadOnlySpan<byte> sequence = extension.RawData;
            for (var names = TakeValue(ref sequence); !names.IsEmpty;)
            {
                var tag = names[0];
                var name = TakeValue(ref names);
                if (address != null ? tag == IpAddress && name.SequenceEqual(address) : tag == DnsName && Matches(host, Encoding.ASCII.GetString(name)))
                    return true;
            }
            return false;
        }

        /// <summary>A star stands for the first label.</summary>
        private static bool Matches(string host, string name)
        {
            var isWildcard = name.StartsWith("*.", StringComparison.Ordinal) && host.IndexOf('.') > 0;
            return string.Equals(isWildcard ? "*" + host.Substring(host.IndexOf('.')) : host, name, StringComparison.OrdinalIgnoreCase);
        }

        /// <summary>Takes one DER value off the front, and returns its contents.</summary>
        private static ReadOnlySpan<byte> TakeValue(ref ReadOnlySpan<byte> der)
        {
            var (start, length) = der[1] < 128 ? (2, (int)der[1]) : (2 + der[1] - 128, 0);
            for (var index = 2; index < start; index++) length = length << 8 | der[index];
            var contents = der.Slice(start, length);
            der = der.Slice(start + length);
            return contents;
        }
    }
}
