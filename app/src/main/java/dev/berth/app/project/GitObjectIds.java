package dev.berth.app.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Computes Git's object ids for file contents. */
public final class GitObjectIds {
    private GitObjectIds() {}

    public static String id(byte[] bytes) {
        return id(bytes, "SHA-1");
    }

    /** Returns whether a file's content has this id, in a repository of either of Git's object formats. */
    static boolean matches(String id, byte[] bytes) {
        return id.equals(id(bytes, id.length() == 64 ? "SHA-256" : "SHA-1"));
    }

    private static String id(byte[] bytes, String algorithm) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            digest.update(("blob " + bytes.length + "\0").getBytes(UTF_8));
            return HexFormat.of().formatHex(digest.digest(bytes));
        } catch (NoSuchAlgorithmException absent) {
            throw new IllegalStateException("Every Java has SHA-1 and SHA-256.", absent);
        }
    }
}
