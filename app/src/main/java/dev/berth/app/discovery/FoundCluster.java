package dev.berth.app.discovery;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.command.RepositoryCommand;
import dev.berth.engine.command.RepositoryPaths;
import dev.berth.service.project.ProjectProposal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster that the repository describes, which becomes one environment. */
final class FoundCluster {

    /** The file that says most about it, such as its manifest or its last values file. */
    final String file;

    final String reason;

    /** What to call its environment, the best first. */
    final List<String> nameChoices = new ArrayList<>();

    /** The keys of its environment. */
    final Map<String, Object> settings = new LinkedHashMap<>();

    /** The paths by which a command may refer to it. */
    final Set<String> paths = new LinkedHashSet<>();

    final List<ProjectProposal.Work> work = new ArrayList<>();

    /** Its name in Kubernetes or in a launcher file; empty if that is not known. */
    String clusterName = "";

    /** The text of the objects that belong to it, in which to look for the work that it names. */
    String content = "";

    /** The files that lie beside it in its environment, or that it is rendered from. */
    String surroundings = "";

    /** The command that installs it, if one does. */
    @Nullable
    RepositoryCommand installedBy;

    FoundCluster(String file, String reason, String name) {
        this.file = file;
        this.reason = reason;
        nameChoices.add(name);
        paths.add(file);
    }

    /** Returns a copy that picks one of the several clusters of its inputs. */
    FoundCluster picking(String name) {
        FoundCluster one = new FoundCluster(file, code(name) + " of " + reason, name);
        nameChoices.forEach(choice -> one.nameChoices.add(choice + "-" + name));
        one.settings.putAll(settings);
        one.settings.put("cluster", name);
        one.paths.addAll(paths);
        one.surroundings = surroundings;
        one.installedBy = installedBy;
        return one;
    }

    /** Adds to one of the environment's lists, unless it is there. */
    void list(String key, String item) {
        Set<Object> items = new LinkedHashSet<>(settings.get(key) instanceof List<?> listed ? listed : List.of());
        items.add(item);
        settings.put(key, List.copyOf(items));
    }

    /** Returns whether it exists for one job or service, which it names itself. */
    boolean namesItsWork() {
        return NamedCode.NAMES_WORK.matcher(content).find();
    }

    String folder() {
        return RepositoryPaths.folderOf(file);
    }
}
