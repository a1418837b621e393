package dev.berth.app.live.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.engine.collect.Lists;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import okhttp3.tls.HandshakeCertificates;

/** Reads X.509 certificates from PEM text. */
public final class PemCertificateReader {
    private PemCertificateReader() {}
    /** Returns the certificates in their order, and throws if there is none. */
    public static List<X509Certificate> parse(String pem) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> certificates = Lists.map(
                factory.generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8))),
                X509Certificate.class::cast);
        if (certificates.isEmpty()) {
            throw new CertificateException("The text has no certificate.");
        }
        return certificates;
    }
    /** Returns TLS settings that trust these certificate authorities and none of the platform's. */
    public static HandshakeCertificates trustOnly(String pem) throws CertificateException {
        HandshakeCertificates.Builder trusted = new HandshakeCertificates.Builder();
        parse(pem).forEach(trusted::addTrustedCertificate);
        return trusted.build();
    }
}
