library: RLlib
release: Ray 2.54.0
source:
  - ray/rllib/algorithms/algorithm.py
  - ray/rllib/algorithms/algorithm_config.py
  - ray/rllib/algorithms/utils.py
  - ray/rllib/core/learner/learner_group.py
packages: ray.rllib
harmless: >
  ray.rllib.callbacks ray.rllib.connectors ray.rllib.core.columns ray.rllib.core.models ray.rllib.core.rl_module
  ray.rllib.env ray.rllib.examples.envs ray.rllib.models ray.rllib.policy ray.rllib.utils ray.rllib.algorithms.callbacks
  ray.rllib.*RLModule* ray.rllib.*Catalog* ray.rllib.MultiAgentEnv* !*EnvRunnerGroup* !*.test_utils.* !*.remote_base_env.*

entries:
  AlgorithmConfig:
    arguments:
      algo_class: null
      num_cpus_for_main_process: 1
      num_gpus: 0
      _fake_gpus: false
      placement_strategy: PACK
      enable_rl_module_and_learner: null
      num_env_runners: 0
      num_cpus_per_env_runner: 1
      num_gpus_per_env_runner: 0
      custom_resources_per_env_runner: {}
      num_learners: 0
      num_cpus_per_learner: auto
      num_gpus_per_learner: 0
      num_aggregator_actors_per_learner: 0
      evaluation_num_env_runners: 0
      evaluation_config: null
    aliases:
      num_cpus_for_main_process: num_cpus_for_driver num_cpus_for_local_worker
      num_env_runners: num_workers num_rollout_workers
      num_cpus_per_env_runner: num_cpus_per_worker
      num_gpus_per_env_runner: num_gpus_per_worker
      custom_resources_per_env_runner: custom_resources_per_worker
      evaluation_num_env_runners: evaluation_num_workers
    ignored: >
      action_* actions_in_input_normalized actor_lr adam_epsilon add_* algorithm_config_overrides_per_module alpha_lr
      always_attach_evaluation_results auto_wrap_old_gym_envs batch_mode before_learn_on_batch broadcast_* buffer_size
      burn_in_len callbacks callbacks_* categorical_distribution_temperature checkpoint_trainable_policies_only
      circular_* clip_* collect_metrics_timeout compress_observations count_steps_by create_* critic_lr
      custom_async_evaluation_function custom_evaluation_function data_to_place_on_learner dataset_* decay
      delay_between_env_runner_restarts_s differentiable_learner_configs disable_env_checking double_q dueling eager_*
      enable_async_evaluation enable_connectors enable_env_runner_and_connector_v2 enable_tf1_exec_eagerly entropy_* env
      env_* episode_* episodes_to_numpy epsilon evaluation_auto_* evaluation_duration evaluation_duration_unit
      evaluation_force_reset_envs_before_iteration evaluation_interval evaluation_parallel_to_training
      evaluation_sample_timeout_s exploration_config explore export_native_model_files extra_* fake_sampler framework
      framework_str gamma grad_* gym_env_vectorize_mode hiddens ignore_* in_evaluation initial_alpha iter_batches_kwargs
      keep_per_episode_custom_metrics kl_* lambda lambda_ learner_* learning_starts local_* log_* logger_* lr
      lr_schedule map_batches_kwargs materialize_* max_* merge_env_runner_states metrics_* min_* minibatch_* model
      model_config module_to_env_connector momentum monitor multiagent n_step noisy normalize_actions num_atoms
      num_consecutive_env_runner_failures_tolerance num_envs_per_env_runner num_envs_per_worker num_epochs
      num_gpu_loader_threads num_multi_gpu_tower_stacks num_sgd_iter num_steps_sampled_before_learning_starts
      observation_* off_policy_estimation_methods ope_split_batch_by_episode opt_type optimization optimizer policies
      policies_to_train policy_* postprocess_inputs prelearner_* preprocessor_pref prioritized_* q_model_config remote_*
      render_env replay_* restart_* rl_module_spec rollout_fragment_length sample_* sampler_perf_stats_ema_coef seed
      sgd_minibatch_size shuffle_* sigma0 simple_* stats_cls_lookup store_buffer_in_checkpoints
      sync_filters_on_rollout_workers_timeout_s synchronize_filters target_* tau td_error_loss_fn tf_session_args
      timeout_* timesteps_per_iteration torch_* train_* training_intensity twin_q update_worker_filter_stats
      use_circular_buffer use_critic use_gae use_kl_loss use_state_preprocessor use_worker_filter_stats v_* validate_*
      vf_* vtrace vtrace_* worker_*
    methods:
      api_stack env_runners evaluation learners resources: {sets: true}
      # No argument of these bears on placement. They are stored, since Tune may search over them.
      callbacks checkpointing debugging environment experimental fault_tolerance: {sets: true, ignored: "*"}
      framework multi_agent python_environment reporting rl_module training: {sets: true, ignored: "*"}
      update_from_dict:
        positional: config_dict
        returns: self.resources(**settings(config_dict))
      rollouts:
        do:
          - when: process.ray_release > 2040
            then:
              - unknown: "`rollouts`, which raises an error on recent releases of Ray. Call `env_runners` instead"
        sets: true
      copy:
        ignored: "*"
        returns: config_of(name=algo_class, given=self)
      to_dict: {returns: settings(self)}
      build build_algo:
        ignored: "*"
        returns: algorithm(**settings(self))
    harmless_methods: freeze get get_rollout_fragment_length items keys validate values

  PPOConfig:
    calls: ray.rllib.*.PPOConfig ray.rllib.*.PPO.get_default_config
    like: AlgorithmConfig
    arguments: {algo_class: PPO, num_env_runners: 2}

  APPOConfig:
    calls: ray.rllib.*.APPOConfig ray.rllib.*.APPO.get_default_config
    like: AlgorithmConfig
    arguments: {algo_class: APPO, num_env_runners: 2, num_learners: 1}

  IMPALAConfig:
    calls: ray.rllib.*.IMPALAConfig ray.rllib.*.IMPALA.get_default_config
    like: AlgorithmConfig
    arguments: {algo_class: IMPALA, num_env_runners: 2, num_learners: 1, num_gpus: 1}

  DQNConfig:
    calls: ray.rllib.*.DQNConfig ray.rllib.*.DQN.get_default_config
    like: AlgorithmConfig
    arguments: {algo_class: DQN}

  SACConfig:
    calls: ray.rllib.*.SACConfig ray.rllib.*.SAC.get_default_config
    like: AlgorithmConfig
    arguments: {algo_class: SAC}

  from_checkpoint:
    calls: ray.rllib.*.Algorithm.from_checkpoint ray.rllib.*.PPO.from_checkpoint ray.rllib.*.APPO.from_checkpoint ray.rllib.*.IMPALA.from_checkpoint ray.rllib.*.DQN.from_checkpoint ray.rllib.*.SAC.from_checkpoint
    ignored: "*"
    do:
      - unknown: an algorithm that is restored, because its sizes are in the checkpoint
    returns: unsure('a restored algorithm')

  overrides:
    calls: ray.rllib.*Config.overrides
    ignored: "*"
    returns: arguments

  # An algorithm's defaults, under a config or a dict.
  config_of:
    arguments: {name: null, given: null}
    do:
      - let:
          configs: "{'PPO': PPOConfig, 'APPO': APPOConfig, 'IMPALA': IMPALAConfig, 'DQN': DQNConfig, 'SAC': SACConfig}"
          short_name: name_of(name).split('.')[-1]
      - when: short_name not in configs
        then:
          - unknown: the algorithm `{short_name}`
    returns: configs[short_name](**settings(given))

  # What the parts of an algorithm take.
  parts:
    like: AlgorithmConfig
    do:
      # The new API stack is off by default in Ray 2.37, and on in 2.40.
      - when: enable_rl_module_and_learner is None and 2037 < process.ray_release < 2040
        then:
          - unknown: which API stack is the default in Ray 2.38 and 2.39
      - let:
          new_stack: process.ray_release >= 2040 if enable_rl_module_and_learner is None else enable_rl_module_and_learner
          evaluation: config_of(name=algo_class, given=arguments).resources(**settings(evaluation_config))
          learner_cpus: num_cpus_per_learner if num_cpus_per_learner != 'auto' else 1 if num_gpus_per_learner == 0 else 0
          learners: num_learners if new_stack else 0
          aggregators: num_aggregator_actors_per_learner if new_stack else 0
    returns: >
      {'runner': {'CPU': num_cpus_per_env_runner, 'GPU': num_gpus_per_env_runner, **custom_resources_per_env_runner},
       'evaluator': {'CPU': evaluation.num_cpus_per_env_runner, 'GPU': evaluation.num_gpus_per_env_runner,
                     **evaluation.custom_resources_per_env_runner},
       'learner_cpus': learner_cpus, 'learners': learners, 'aggregators': aggregators, 'new_stack': new_stack}

  # Outside of Tune the parts are plain actors, and the main process is the caller's.
  algorithm:
    like: AlgorithmConfig
    do:
      - when: process.bundles is not None
        then:
          - unknown: an algorithm that is built inside a placement group
      - let:
          part: parts(**arguments)
      - ask: {kind: actor, name: EnvRunner, count: num_env_runners, resources: "part['runner']"}
      - ask: {kind: actor, name: EvaluationEnvRunner, count: evaluation_num_env_runners, resources: "part['evaluator']"}
      - ask:
          kind: actor
          name: Learner
          count: part['learners']
          num_cpus: part['learner_cpus']
          num_gpus: num_gpus_per_learner
      - ask: {kind: actor, name: AggregatorActor, count: "part['aggregators'] * max(1, num_learners)", num_cpus: 1}
    methods:
      stop cleanup:
        do:
          - end: true
    harmless_methods: >
      compute_* evaluate export_* get_* load_checkpoint restore restore_from_path save save_* set_state set_weights step
      train

  PPO:
    calls: ray.rllib.*.PPO
    positional: config env
    ignored: logger_creator
    returns: algorithm(**settings(config_of(name='PPO', given=config)))

  APPO:
    calls: ray.rllib.*.APPO
    positional: config env
    ignored: logger_creator
    returns: algorithm(**settings(config_of(name='APPO', given=config)))

  IMPALA:
    calls: ray.rllib.*.IMPALA
    positional: config env
    ignored: logger_creator
    returns: algorithm(**settings(config_of(name='IMPALA', given=config)))

  DQN:
    calls: ray.rllib.*.DQN
    positional: config env
    ignored: logger_creator
    returns: algorithm(**settings(config_of(name='DQN', given=config)))

  SAC:
    calls: ray.rllib.*.SAC
    positional: config env
    ignored: logger_creator
    returns: algorithm(**settings(config_of(name='SAC', given=config)))


  # Algorithm.default_resource_request: the group of one trial.
  trial:
    like: AlgorithmConfig
    do:
      - let:
          part: parts(**arguments)
      - when: not part['new_stack']
        then:
          - let: {main: "{'CPU': num_cpus_for_main_process, 'GPU': 0 if _fake_gpus else num_gpus}", learners: "[]"}
      - when: part['new_stack'] and num_learners == 0
        then:
          - let:
              main: "{'CPU': max(part['learner_cpus'], num_cpus_for_main_process), 'GPU': num_gpus_per_learner}"
              learners: "[{'CPU': 1}] * part['aggregators']"
      - when: part['new_stack'] and num_learners != 0
        then:
          - let:
              main: "{'CPU': num_cpus_for_main_process}"
              learners: "[{'CPU': part['learner_cpus'] + part['aggregators'], 'GPU': num_gpus_per_learner}] * num_learners"
      - let:
          bundles: >
            [part['runner']] * num_env_runners + [part['evaluator']] * evaluation_num_env_runners + learners
    returns: >
      ray.tune.with_resources(
        function(algo_class),
        ray.tune.PlacementGroupFactory([main if any(main.values()) else {}] + bundles, placement_strategy))

  # Tune itself is Berth's own model. These give it a trainable with the resources that RLlib would ask for.
  Tuner:
    calls: ray.tune.Tuner ray.tune.tuner.Tuner
    if: name_of(trainable).startswith('ray.rllib.') or isinstance(trainable, str)
    positional: trainable
    arguments: {param_space: null, tune_config: null, run_config: null}
    do:
      - when: not known(param_space)
        then:
          - unknown: a configuration that Berth could not read
      - let:
          config: settings(config_of(name=trainable, given=param_space))
    returns: ray.tune.Tuner(trial(**config), param_space=config, tune_config=tune_config, run_config=run_config)

  run:
    calls: ray.tune.run ray.tune.tune.run
    if: name_of(run_or_experiment).startswith('ray.rllib.') or isinstance(run_or_experiment, str)
    positional: run_or_experiment
    arguments: {config: null, num_samples: 1, max_concurrent_trials: null, local_dir: null}
    ignored: >
      callbacks checkpoint_* fail_fast keep_checkpoints_num log_to_file max_failures metric mode name
      progress_reporter raise_on_failed_trial restore resume reuse_actors scheduler stop storage_* sync_config
      time_budget_s trial_* verbose
    do:
      - when: not known(config)
        then:
          - unknown: a configuration that Berth could not read
      - let:
          space: settings(config_of(name=run_or_experiment, given=config))
    returns: >
      ray.tune.run(trial(**space), config=space, num_samples=num_samples, max_concurrent_trials=max_concurrent_trials, local_dir=local_dir)
