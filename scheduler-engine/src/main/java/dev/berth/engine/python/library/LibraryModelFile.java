package dev.berth.engine.python.library;

import java.util.List;
import java.util.Map;

/**
 * One library's model.
 *
 * @param packages the dotted names under which anything that is not listed is unknown
 * @param harmless the packages, modules and functions that start no work
 * @param entries by name, in the order in which they were written
 */
record LibraryModelFile(
        String library, List<String> packages, NamePatterns harmless, Map<String, ModelledCallable> entries) {
    boolean covers(String dottedName) {
        return packages.stream().anyMatch(name -> isWithin(dottedName, name));
    }

    static boolean isWithin(String dottedName, String packageName) {
        return dottedName.equals(packageName) || dottedName.startsWith(packageName + ".");
    }
}
