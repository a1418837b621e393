library: vLLM
release: 0.36.0, compared with 0.11.0
source:
  - vllm/config/parallel.py
  - vllm/v1/executor/ray_utils.py
  - vllm/engine/arg_utils.py
packages: vllm
harmless: >
  vllm.*Params vllm.*Prompt vllm.*Output vllm.ModelRegistry vllm.assets vllm.config vllm.inputs vllm.logger vllm.lora
  vllm.model_executor vllm.multimodal vllm.outputs vllm.sampling_params vllm.tokenizers vllm.transformers_utils
  vllm.usage vllm.utils vllm.*.metrics.* vllm.*.protocol.* vllm.entrypoints.*serving* vllm.entrypoints.chat_utils
  vllm.entrypoints.logger vllm.entrypoints.openai.cli_args.* vllm.entrypoints.*.build_app
  vllm.__version__ vllm.version vllm.entrypoints.*.init_app_state vllm.distributed.*destroy_*

entries:
  EngineArgs:
    calls: vllm.*EngineArgs
    positional: model
    arguments:
      tensor_parallel_size: 1
      pipeline_parallel_size: 1
      prefill_context_parallel_size: 1
      data_parallel_size: 1
      distributed_executor_backend: null
      worker_use_ray: false # How early releases chose the Ray backend.
      device: auto
    aliases:
      tensor_parallel_size: tp
      pipeline_parallel_size: pp
      prefill_context_parallel_size: pcp
      data_parallel_size: dp
    ignored: >
      additional_config aggregate_engine_logging all2all_* allow_* allowed_* anthropic_disabled_thinking_effort api_key
      api_server_count async_* attention_* aux_output_config block_size cache_* calculate_kv_scales cc chat_*
      checkpoint_prepare_on_startup code_revision cohere_* collect_detailed_traces compilation_config config_format
      convert cp_kv_cache_interleave_size cpu_* cuda_graph_sizes cudagraph_* custom_histogram_buckets dbo_* dcp dcp_*
      decode_context_parallel_size default_* diffusion_config disable_* distributed_timeout_seconds download_dir dp_*
      dtype ec_* enable_* encoder_cache_size endpoint_plugin_stop_timeout enforce_eager engine_use_ray engram_config ep
      eplb_* exclude_tools_when_tool_choice_none expert_placement_strategy fail_on_environ_validation
      fault_tolerance_config fingerprint_* fully_sharded_loras gdn_prefill_backend generation_config
      gpu_memory_utilization grpc_port guided_* h11_* hf_* host ignore_patterns interleave_mm_strings
      io_processor_plugin ir_op_priority jit_* kda_* kernel_config kv_* language_model_only limit_mm_per_prompt
      linear_backend load_format log_* logging_config logits_* logprobs_mode long_* lora_* mamba_* masked_token_ids
      master_* max_* media_io_kwargs middleware mm_* model model_* moe_backend monokernel multi_step_stream_outputs
      num_gpu_blocks_override num_lookahead_slots num_redundant_experts num_scheduler_steps numa_* offload_*
      optimization_level otlp_traces_endpoint override_* per_request_spec_decode_metrics performance_mode pooler_config
      port pp_microbatch_min_tokens preemption_mode prefill_hold_max_wait prefill_hold_ttft_weight
      prefill_schedule_interval prefix_* profiler_config pt_load_map_location q quantization quantization_config
      ray_workers_use_nsight reasoning_* release_weight_page_cache renderer_num_workers replayssm_buffer_len
      response_role return_* revision root_path rope_* runner safetensors_* sc scheduler_* scheduling_policy seed
      served_model_name show_hidden_metrics_for_version shuffle_safetensors_files shutdown_timeout skip_* sleep_*
      sparse_indexer_topk_backend spec_* specialize_active_lora speculative_config sse_keep_alive_interval ssl_*
      stream_interval structured_outputs_config swa_bounded_replay swap_space task tokenizer tokenizer_* tokens_only
      tool_* trust_* ubatch_size uds use_fp64_gumbel use_replayssm use_tqdm use_tqdm_on_load use_v2_block_manager
      uvicorn_* video_* watchdog_config watermark watermark_config weight_transfer_config worker_extension_cls
      !enable_elastic_ep
    methods:
      # The configuration is only passed on, so the arguments can stand for it.
      create_engine_config: {ignored: "*", returns: self}
    harmless_methods: create_model_config

  # Starts the engine's workers.
  workers:
    like: EngineArgs
    do:
      - let:
          world: tensor_parallel_size * pipeline_parallel_size * prefill_context_parallel_size
          # 0.7 removed this setting, and assigning it does nothing there.
          worker_use_ray: worker_use_ray and (pinned('vllm') or (0, 0)) < (0, 7)
          backend: "'ray' if worker_use_ray else distributed_executor_backend"
          group: process.bundles
      - when: not known(process.gpus)
        then:
          - unknown: a process whose GPUs are not known
      - when: not known(device) or not known('VLLM_TARGET_DEVICE' in environ)
        then:
          - unknown: a device that the program's unknown settings may choose
      - when: >
          device not in ('auto', 'cuda') or 'VLLM_CPU_KVCACHE_SPACE' in environ or 'VLLM_TARGET_DEVICE' in environ
          or any('TPU' in bundle or 'HPU' in bundle or 'neuron_cores' in bundle for bundle in group or [])
        then:
          - unknown: devices other than GPUs
      - when: process.cluster_has_no_gpu and not process.gpus and not any(bundle.get('GPU', 0) for bundle in group or [])
        then:
          - unknown: a cluster with no GPU, where only a CPU build of vLLM runs
      - when: backend not in (None, 'uni', 'mp', 'ray')
        then:
          - unknown: this `distributed_executor_backend`
      - when: data_parallel_size > 1 and (backend == 'ray' or (backend is None and group))
        then:
          - unknown: data parallelism on Ray
      - when: backend is None and world > 1 and data_parallel_size == 1
        then:
          - when: process.gpus is not None and process.gpus >= world
            then:
              - let: {backend: "'ray' if group else 'mp'"}
            else:
              # With too few GPUs of its own, 0.36 raises an error and 0.11 turns to Ray. No release runs without room
              # for Ray's workers.
              - when: unsure('the release of vLLM, since no `distributed_executor_backend` is given')
                then:
                  - use_gpus: world
              - let: {backend: "'ray'"}
      # Later releases ignore `worker_use_ray`, and run the workers on the caller's own GPUs.
      - when: worker_use_ray and distributed_executor_backend != 'ray' and group is None and (process.gpus or 0) >= world
        then:
          - when: unsure('the release of vLLM, since only early ones follow `worker_use_ray`')
            then:
              - run: ray_workers(world=world, group=group)
          - let: {backend: "'mp'"}
      - when: backend != 'ray'
        then:
          - use_gpus: world * data_parallel_size
        else:
          - run: ray_workers(world=world, group=group)

  ray_workers:
    arguments: {world: 1, group: null}
    do:
      - when: "'VLLM_RAY_BUNDLE_INDICES' in environ"
        then:
          - unknown: "`VLLM_RAY_BUNDLE_INDICES`"
      - when: group is None
        then:
          - ask: {kind: placement_group, name: vllm, bundles: "[{'GPU': 1}] * world", strategy: PACK}
        else:
          - let:
              with_gpu: "[index for index, bundle in enumerate(group) if bundle.get('GPU', 0) > 0]"
          - when: any(bundle.get('GPU', 0) > 1 for bundle in group)
            then:
              - refuse: >
                  vLLM refuses a placement group that has a bundle of more than 1 GPU. Give each of its {world} workers
                  a bundle of its own.
          - when: world > len(with_gpu)
            then:
              - refuse: >
                  vLLM needs {world} {'bundle' if world == 1 else 'bundles'} with a GPU, and the placement group that it runs in has {len(with_gpu)}.
                  Give each of its workers a bundle.
          - ask:
              kind: actor
              name: vllm-worker
              num_cpus: 0
              num_gpus: float(environ.get('VLLM_RAY_PER_WORKER_GPUS', 1))
              in_bundles: with_gpu[:world]

  engine:
    calls: vllm.LLM vllm.entrypoints.llm.LLM
    like: EngineArgs
    do:
      - run: workers(**arguments)
    methods:
      shutdown shutdown_background_loop:
        ignored: "*"
        do:
          - end: true
    harmless_methods: >
      abort abort_request add_lora add_request apply_model beam_search chat check_* classify collective_rpc
      do_log_stats embed encode enqueue* generate get_* has_unfinished_requests is_* list_loras pause_generation
      pin_lora remove_lora reset_* resume_generation reward score sleep start_* step stop_profile update_weight*
      wait_for_* wake_up

  from_engine_args:
    calls: vllm.*LLM*.from_engine_args vllm.*LLM*.from_vllm_config vllm.v1.engine.async_llm.AsyncLLM
    positional: engine_args
    arguments: {engine_args: null}
    aliases: {engine_args: vllm_config}
    ignored: disable_log_* enable_* executor_class log_* start_engine_loop stat_loggers usage_context
    returns: engine(**settings(engine_args))

  server:
    commands:
      - vllm serve
      - python -m vllm.entrypoints.openai.api_server
      - python -m vllm.entrypoints.api_server
    like: EngineArgs
    do:
      - run: workers(**arguments)

  # Programs often build the server's own parser, and give it a list of flags.
  parser:
    calls: vllm.*.make_arg_parser vllm.*EngineArgs.add_cli_args vllm.*.FlexibleArgumentParser
    positional: parser
    ignored: description prog usage epilog formatter_class
    methods:
      parse_args:
        positional: args
        returns: EngineArgs(**flags('server', args))

  from_cli_args:
    calls: vllm.*EngineArgs.from_cli_args
    positional: args
    returns: EngineArgs(**settings(args))
