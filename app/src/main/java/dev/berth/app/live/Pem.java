package dev.berth.app.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.engine.collect.Lists;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.tls.HeldCertificate;
import okio.Buffer;

/** Certificates and keys in PEM text. */
final class Pem {
    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([^-]+)-----END");

    private Pem() {}

    static List<X509Certificate> certificates(String text) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> all = Lists.map(
                factory.generateCertificates(new ByteArrayInputStream(text.getBytes(UTF_8))),
                X509Certificate.class::cast);
        if (all.isEmpty()) {
            throw new CertificateException();
        }
        return all;
    }

    static HeldCertificate held(X509Certificate certificate, String keyText) throws GeneralSecurityException {
        Matcher block = KEY.matcher(keyText);
        if (!block.find()) {
            throw new GeneralSecurityException();
        }
        PublicKey open = certificate.getPublicKey();
        byte[] key = Base64.getMimeDecoder().decode(block.group(2));
        PKCS8EncodedKeySpec spec = new PKCS8EncodedKeySpec(block.group(1) == null ? key : pkcs8(key, open));
        return new HeldCertificate(
                new KeyPair(open, KeyFactory.getInstance(open.getAlgorithm()).generatePrivate(spec)), certificate);
    }

    /** kubeadm and k3s write bare RSA and EC keys. Java reads them only behind their algorithm, which starts the public key. */
    private static byte[] pkcs8(byte[] bare, PublicKey open) {
        byte[] info = open.getEncoded();
        int algorithm = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
        Buffer fields = new Buffer()
                .write(new byte[] {2, 1, 0})
                .write(info, algorithm, 2 + info[algorithm + 1])
                .write(der(0x04, bare));
        return der(0x30, fields.readByteArray());
    }

    private static byte[] der(int tag, byte[] content) {
        Buffer out = new Buffer().writeByte(tag);
        if (content.length > 0xff) {
            out.writeByte(0x82).writeByte(content.length >> 8);
        } else if (content.length > 0x7f) {
            out.writeByte(0x81);
        }
        return out.writeByte(content.length).write(content).readByteArray();
    }
}
