library: OpenRLHF
release: 0.11.2, and the flags of 0.8.5
source:
  - openrlhf/cli/train_ppo_ray.py
  - openrlhf/trainer/ray/launcher.py
  - openrlhf/trainer/ray/vllm_engine.py
packages: openrlhf

entries:
  train_ppo_ray:
    commands: [python -m openrlhf.cli.train_ppo_ray]
    # A dot and an underscore are the same to a model, so these also match --actor_num_nodes and the like.
    arguments:
      actor.num_nodes: 1
      actor.num_gpus_per_node: 8
      ref.num_nodes: 1
      ref.num_gpus_per_node: 8
      critic.num_nodes: 1
      critic.num_gpus_per_node: 8
      reward.num_nodes: 1
      reward.num_gpus_per_node: 8
      vllm.num_engines: 0
      vllm.tensor_parallel_size: 1
      train.colocate_actor_ref: false
      train.colocate_critic_reward: false
      train.colocate_all: false
      train.async_enable: false
      train.agent_func_path: null
      reward.remote_url: null
      algo.kl.init_coef: 0.01
      algo.advantage.estimator: gae
    aliases:
      train.colocate_actor_ref: colocate_actor_ref
      train.colocate_critic_reward: colocate_critic_reward
      train.colocate_all: colocate_all_models
      train.async_enable: async_train
      train.agent_func_path: agent_func_path
      reward.remote_url: remote_rm_url
      algo.kl.init_coef: init_kl_coef
      algo.advantage.estimator: advantage_estimator
    ignored: >
      actor.* adam_* algo.* apply_chat_template attn_implementation aux_loss_coef bf16 ckpt.* critic.* data.*
      deepcompile deepspeed_enable_sleep disable_* ds.* dynamic_* ema_beta enable_* enforce_eager entropy_loss_coef
      eps_* eps_clip eval.* flash_attn freezing_actor_steps full_determinism gamma generate_max_len grad_accum_dtype
      gradient_* gradient_checkpointing input_* kl_* l2 label_key lambd load_* local_rank logger.* logging_steps lora_*
      lr_* max_* micro_* n_samples_per_prompt no_advantage_std_norm normalize_reward num_episodes overlap_comm
      packing_samples perf pretrain prompt_* ptx_coef ref.* reward.* ring_* rollout.* save_* seed target_modules
      temperature top_p train.* use_* value_* vllm.* wandb_* zero_stage zpg
    do:
      - let:
          actor: (actor_num_nodes, actor_num_gpus_per_node)
          ref: (ref_num_nodes, ref_num_gpus_per_node)
          critic: (critic_num_nodes, critic_num_gpus_per_node)
          reward: (reward_num_nodes, reward_num_gpus_per_node)
          actor_gpus: actor_num_gpus_per_node * actor_num_nodes
          engine_gpus: vllm_num_engines * vllm_tensor_parallel_size
          has_ref: algo_kl_init_coef > 0
          has_critic: algo_advantage_estimator == 'gae'
          has_reward: not reward_remote_url and not train_agent_func_path
          ref_with_actor: train_colocate_actor_ref or train_colocate_all
          reward_with_critic: has_critic and train_colocate_critic_reward
          engines_with_actor: train_colocate_all and not train_async_enable
      - when: ref_with_actor and has_ref and actor != ref
        then:
          - refuse: OpenRLHF refuses to colocate the actor and the reference model unless their nodes and GPUs per node are equal.
      - when: reward_with_critic and critic != reward
        then:
          - refuse: OpenRLHF refuses to colocate the critic and the reward model unless their nodes and GPUs per node are equal.
      - when: engines_with_actor and engine_gpus > 0 and engine_gpus != actor_gpus
        then:
          - refuse: OpenRLHF refuses to colocate {engine_gpus} GPUs of vLLM engines with an actor of {actor_gpus}. Make them equal.
      - when: >
          train_colocate_all and not reward_with_critic
          and ((has_critic and critic[0] * critic[1] > actor_gpus) or (has_reward and reward[0] * reward[1] > actor_gpus))
        then:
          - refuse: >
              OpenRLHF puts the critic and the reward model into the actor's group of {actor_gpus} bundles, and one of
              them has more GPUs than that. Each has 8 unless it is given another number.
      - when: ref_with_actor
        then:
          - run: group(name='actor', gpus=actor_gpus)
      - when: engine_gpus > 0 and not engines_with_actor
        then:
          - run: group(name='vllm', gpus=engine_gpus)
      - when: not ref_with_actor
        then:
          - run: role(name='actor', nodes=actor_num_nodes, gpus=actor_num_gpus_per_node)
          - when: has_ref
            then:
              - run: role(name='ref', nodes=ref_num_nodes, gpus=ref_num_gpus_per_node)
      - when: reward_with_critic
        then:
          - run: group(name='critic', gpus=critic_num_gpus_per_node * critic_num_nodes)
      - when: not reward_with_critic and not train_colocate_all
        then:
          - when: has_critic
            then:
              - run: role(name='critic', nodes=critic_num_nodes, gpus=critic_num_gpus_per_node)
          - when: has_reward
            then:
              - run: role(name='reward', nodes=reward_num_nodes, gpus=reward_num_gpus_per_node)
      - ask: {kind: actor, name: PPOTrainer}

  # A model that shares no group. With one GPU a node, it is plain actors.
  role:
    arguments: {name: "", nodes: 1, gpus: 1}
    do:
      - when: gpus > 1
        then:
          - run: group(name=name, gpus=gpus * nodes)
        else:
          - ask: {kind: actor, name: "{name}", count: nodes, num_cpus: 1, num_gpus: 1}

  group:
    arguments: {name: "", gpus: 1}
    do:
      - ask: {kind: placement_group, name: "{name}", bundles: "[{'CPU': 1, 'GPU': 1}] * gpus", strategy: PACK}
