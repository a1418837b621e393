library: xgboost_ray
release: 0.1.19
source: [xgboost_ray/main.py, xgboost_ray/tune.py]
packages: xgboost_ray
harmless: >
  xgboost_ray.*DMatrix xgboost_ray.callback xgboost_ray.combine_data xgboost_ray.session xgboost_ray.tune.*Callback
  xgboost_ray.tune.load_model

entries:
  RayParams:
    calls: xgboost_ray.RayParams xgboost_ray.main.RayParams
    positional: num_actors cpus_per_actor gpus_per_actor resources_per_actor
    arguments: {num_actors: 0, cpus_per_actor: 0, gpus_per_actor: -1, resources_per_actor: null, elastic_training: false}
    ignored: checkpoint_frequency distributed_callbacks max_actor_restarts max_failed_actors verbose
    methods:
      get_tune_resources:
        returns: >
          ray.tune.PlacementGroupFactory(
            [{}] + [{'CPU': cpus_per_actor, 'GPU': max(0, gpus_per_actor), **settings(resources_per_actor)}] * num_actors)

  train:
    calls: xgboost_ray.train xgboost_ray.main.train
    positional: params dtrain num_boost_round
    arguments: {ray_params: null}
    ignored: >
      additional_results callbacks custom_metric early_stopping_rounds evals evals_result feval maximize obj
      verbose_eval xgb_model
    do:
      - let:
          given: RayParams(**settings(ray_params))
          actors: given.num_actors
          cpus: given.cpus_per_actor
          gpus: given.gpus_per_actor
      - when: actors <= 0
        then:
          - refuse: xgboost_ray refuses to train without actors. Pass `RayParams(num_actors=...)`.
      - when: process.bundles is not None
        then:
          # Under Tune the actors join the trial's group, as they are given.
          - when: len(process.bundles) < actors
            then:
              - unknown: more actors than the placement group has bundles
          - ask:
              kind: actor
              name: RayXGBoostActor
              resources: "{'CPU': cpus, 'GPU': max(0, gpus), **settings(given.resources_per_actor)}"
              in_bundles: range(len(process.bundles) - actors, len(process.bundles))
        else:
          - when: gpus == -1
            then:
              - let:
                  gpus: 1 if (params.get('tree_method') or '').startswith('gpu') else 0
          # Without a number it divides the cluster's CPUs among the actors, and gives each at least one.
          - let:
              each: "{'CPU': cpus if cpus > 0 else 1, 'GPU': gpus, **settings(given.resources_per_actor)}"
          - when: given.elastic_training or environ.get('RXGB_USE_SPREAD_STRATEGY') == '0'
            then:
              - ask: {kind: actor, name: RayXGBoostActor, count: actors, resources: each}
            else:
              - ask: {kind: placement_group, name: xgboost, bundles: "[each] * actors", strategy: SPREAD}
      - end: true
      - when: cpus <= 0 and process.bundles is None
        then:
          - unknown: how many CPUs it takes without `cpus_per_actor`
    returns: unsure('the trained model')

  predict:
    calls: xgboost_ray.predict xgboost_ray.main.predict
    positional: model data ray_params
    ignored: approx_contribs iteration_range ntree_limit output_margin pred_* strict_shape training validate_features
    do:
      - let:
          given: RayParams(**settings(ray_params))
      - when: given.num_actors <= 0
        then:
          - refuse: xgboost_ray refuses to predict without actors. Pass `RayParams(num_actors=...)`.
      - when: process.bundles is not None
        then:
          - unknown: prediction inside a placement group
      - ask:
          kind: actor
          name: RayXGBoostActor
          count: given.num_actors
          resources: "{'CPU': given.cpus_per_actor, 'GPU': max(0, given.gpus_per_actor), **settings(given.resources_per_actor)}"
      - end: true
    returns: unsure('the predictions')
