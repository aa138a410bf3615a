package dev.postern.operator.cache;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.Station;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.request.Catalog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Creates the informers' stores for one namespace or for all, and checks that their watches are alive. */
public final class Caches {
    /** A whole page is in memory before it is pruned, including each Agent's output. */
    public static final long LIST_PAGE_SIZE = 100;

    /** Selects the Jobs and the pods of runs. */
    public static final String RUN_LABEL = Labels.COMPONENT + "=" + Labels.COMPONENT_JOB;

    private final KubernetesClient client;
    private final Optional<String> namespace;
    private final List<WatchAudit<?>> audits = new CopyOnWriteArrayList<>();
    private final InformerStore<Agent> agents;
    private final InformerStore<Station> stations;
    private final InformerStore<AgentSpawner> spawners;
    private final InformerStore<AgentDefinition> recipes;
    private final InformerStore<AgentBudget> budgets;
    private final InformerStore<AgentCampaign> campaigns;
    private final InformerStore<Job> jobs;
    private final InformerStore<Pod> pods;

    public Caches(KubernetesClient client, Optional<String> namespace) {
        this.client = client;
        this.namespace = namespace;
        agents = pruned(Agent.class, null, CachedFields::agent);
        stations = unpruned(Station.class);
        spawners = unpruned(AgentSpawner.class);
        recipes = unpruned(AgentDefinition.class);
        budgets = unpruned(AgentBudget.class);
        campaigns = unpruned(AgentCampaign.class);
        jobs = pruned(Job.class, RUN_LABEL, CachedFields::job);
        pods = pruned(Pod.class, RUN_LABEL, CachedFields::pod);
    }

    public InformerStore<Agent> agents() {
        return agents;
    }

    public InformerStore<AgentSpawner> spawners() {
        return spawners;
    }

    public InformerStore<AgentBudget> budgets() {
        return budgets;
    }

    public InformerStore<AgentCampaign> campaigns() {
        return campaigns;
    }

    public InformerStore<Job> jobs() {
        return jobs;
    }

    /** Returns the Agent's cached Job. A Job that only has the same name does not count. */
    public Optional<Job> jobOf(Agent agent) {
        return jobs.find(agent.getMetadata().getNamespace(), ObjectNames.job(agent))
                .filter(job -> job.hasOwnerReferenceFor(agent));
    }

    public InformerStore<Pod> pods() {
        return pods;
    }

    public InformerStore<Station> stations() {
        return stations;
    }

    public InformerStore<AgentDefinition> recipes() {
        return recipes;
    }

    /** Returns the cached Stations and recipes of a namespace. It finds no other kind. */
    public Catalog catalog(String inNamespace) {
        return new Catalog() {
            @Override
            public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
                InformerStore<?> store = type == Station.class ? stations : recipes;
                return store.find(inNamespace, name).filter(type::isInstance).map(type::cast);
            }

            @Override
            public List<Station> stations() {
                return stations.inNamespace(inNamespace).toList();
            }
        };
    }

    private <R extends HasMetadata> InformerStore<R> unpruned(Class<R> type) {
        return pruned(type, null, UnaryOperator.identity());
    }

    /** @param selector the label selector of the store's informer */
    public <R extends HasMetadata> InformerStore<R> pruned(
            Class<R> type, @Nullable String selector, UnaryOperator<R> prune) {
        InformerStore<R> store = new InformerStore<>(prune);
        FilterWatchListDeletable<R, KubernetesResourceList<R>, Resource<R>> live = namespace.isPresent()
                ? client.resources(type).inNamespace(namespace.get())
                : client.resources(type).inAnyNamespace();
        audits.add(new WatchAudit<>(type, selector == null ? live : live.withLabelSelector(selector), store));
        return store;
    }

    public void audit() {
        audits.forEach(WatchAudit::check);
    }

    public boolean areCurrent() {
        return audits.stream().allMatch(WatchAudit::isCurrent);
    }
}
