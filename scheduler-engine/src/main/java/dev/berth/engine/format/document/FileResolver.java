package dev.berth.engine.format.document;

import static dev.berth.engine.wording.Words.quote;

import dev.berth.engine.text.SourceText;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;

/** Reads a file that another file names, such as a {@code labels_file}. */
@FunctionalInterface
public interface FileResolver {
    FileResolver NONE = (from, path) -> {
        throw new FileNotFoundException("no other files are available here");
    };

    /**
     * Reads {@code path}, which stands in the file named {@code from}.
     *
     * @throws FileNotFoundException only if there is no such file
     * @throws IOException with the reason, if it exists and cannot be read
     */
    SourceText resolve(String from, String path) throws IOException;

    /** The ways from a file's folder to itself and to its parents up to its repository's root, such as {@code ../}. */
    default List<String> upwards(String from) {
        return List.of("");
    }

    /** One name for a file, whichever links and relative paths lead to it. */
    default String identity(String name) {
        return name;
    }

    /** The same files, each passed through {@code change}. */
    default FileResolver mapping(UnaryOperator<SourceText> change) {
        FileResolver outer = this;
        return new FileResolver() {
            @Override
            public SourceText resolve(String from, String path) throws IOException {
                return change.apply(outer.resolve(from, path));
            }

            @Override
            public List<String> upwards(String from) {
                return outer.upwards(from);
            }

            @Override
            public String identity(String name) {
                return outer.identity(name);
            }
        };
    }

    /** The one document of the file that {@code path} names. */
    default DocumentValue document(DocumentValue path) {
        try {
            List<DocumentValue> documents =
                    DocumentParser.parse(resolve(path.location().file(), path.text()));
            if (documents.size() != 1) {
                throw path.refuse(quote(path.text()) + " must hold exactly one document.");
            }
            return documents
                    .get(0)
                    .readBy(path.dialect() == YamlDialect.SCENARIO ? YamlDialect.SCENARIO : YamlDialect.PYTHON);
        } catch (IOException unreadable) {
            throw path.refuse("Cannot read " + quote(path.text()) + ": " + unreadable.getMessage() + ".");
        }
    }
}
