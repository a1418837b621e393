library: verl
release: 0.9.1, with TransferQueue 0.1.11
source:
  - verl/trainer/main_ppo.py
  - verl/trainer/ppo/v1/trainer_base.py
  - verl/single_controller/ray/base.py
  - transfer_queue/utils/common.py
packages: verl
harmless: verl.DataProto verl.protocol verl.utils.fs verl.utils.hdfs_io verl.utils.reward_score verl.utils.hf_*

entries:
  main_ppo:
    commands: [python -m verl.trainer.main_ppo]
    hydra: true
    arguments:
      trainer.nnodes: 1
      trainer.n_gpus_per_node: 8
      trainer.device: cuda
      trainer.use_v1: true
      trainer.v1.trainer_mode: sync
      reward.reward_model.enable_resource_pool: false
      reward.reward_model.nnodes: 0
      reward.reward_model.n_gpus_per_node: 8
      distillation.enabled: false
      distillation.nnodes: 0
      distillation.n_gpus_per_node: 8
      transfer_queue.backend.SimpleStorage.num_data_storage_units: 8
      config-path: config
      config-name: ppo_trainer
    aliases:
      reward.reward_model.enable_resource_pool: reward_model.enable_resource_pool
      reward.reward_model.nnodes: reward_model.nnodes
      reward.reward_model.n_gpus_per_node: reward_model.n_gpus_per_node
      config-path: cp
      config-name: cn
    # All roles share the pool, so their parallel sizes do not change what is asked of Ray.
    ignored: >
      actor_rollout_ref.* algorithm.* critic.* custom_reward_function.* data.* global_profiler.* hydra.run.dir
      model.* model_engine reward.* reward_model.* sandbox_fusion.* skip.* trainer.* ray_kwargs.timeline_json_file
      ray_kwargs.ray_init.runtime_env.* !*.nnodes !*.n_gpus_per_node !*.agent_loop_manager_class
    do:
      - when: config_path != 'config' or config_name.replace('.yaml', '') not in ('ppo_trainer', 'ppo_megatron_trainer')
        then:
          - unknown: a configuration file other than verl's own
      - when: trainer_device != 'cuda'
        then:
          - unknown: devices other than GPUs
      - when: trainer_v1_trainer_mode != 'sync'
        then:
          - unknown: asynchronous trainers
      - ask: {kind: actor, name: TaskRunner}
      - let:
          pool_gpus: trainer_n_gpus_per_node * trainer_nnodes
          reward_gpus: >
            reward_reward_model_n_gpus_per_node * reward_reward_model_nnodes
            if reward_reward_model_enable_resource_pool else 0
          teacher_gpus: distillation_n_gpus_per_node * distillation_nnodes if distillation_enabled else 0
      - when: reward_reward_model_enable_resource_pool and reward_gpus <= 0
        then:
          - refuse: verl refuses a reward pool without GPUs. Set `reward.reward_model.nnodes` and its `n_gpus_per_node`.
      - when: distillation_enabled and teacher_gpus <= 0
        then:
          - refuse: verl refuses a teacher pool without GPUs. Set `distillation.nnodes` and its `n_gpus_per_node`.
      # verl counts the free GPUs for all pools before it makes the first.
      - run: >
          pool(name='global_pool', gpus=trainer_n_gpus_per_node, nodes=trainer_nnodes,
               free=pool_gpus + reward_gpus + teacher_gpus)
      - when: reward_gpus
        then:
          - run: >
              pool(name='reward_pool', gpus=reward_reward_model_n_gpus_per_node, nodes=reward_reward_model_nnodes,
                   free=reward_gpus)
      - when: teacher_gpus
        then:
          - run: pool(name='teacher_pool', gpus=distillation_n_gpus_per_node, nodes=distillation_nnodes, free=teacher_gpus)
      # The command is the same for earlier releases, which have no queue. So a lack of room for it is not an error.
      - when: trainer_use_v1 and unsure('the release of verl')
        then:
          - ask: {kind: actor, name: TransferQueueController, num_cpus: 1}
          - ask:
              kind: placement_group
              name: transfer_queue
              bundles: "[{'CPU': 1}] * transfer_queue_backend_SimpleStorage_num_data_storage_units"
              strategy: SPREAD

  pool:
    arguments: {name: "", gpus: 0, nodes: 0, free: 0}
    do:
      - ask:
          kind: placement_group
          name: "{name}"
          # The CPUs are max_colocate_count.
          bundles: "[{'CPU': 3, 'GPU': 1}] * gpus"
          strategy: STRICT_PACK
          count: nodes
          needs_free: "{'GPU': free}"
