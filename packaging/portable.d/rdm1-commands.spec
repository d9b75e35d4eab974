# Wraps the tree that packaging/portable has built. That script defines rdm1_version and rdm1_tree.
Name: rdm1-commands
Version: %{rdm1_version}
Release: 1
Summary: Check, record and test RPC-over-RDMA (RFC 8166)
License: GPL-2.0-or-later AND LGPL-2.1-or-later AND BSD-3-Clause AND MIT AND Zlib
# The commands load these libraries at run time, and only when they use an adapter.
Recommends: libibverbs librdmacm

# RHEL 8's rpm reads gzip payloads and SHA-256 digests; in FIPS mode it refuses MD5.
%global _binary_payload w9.gzdio
%global _binary_filedigest_algorithm 8
# Skip rpm's post-processing, so that the files equal the tarball's.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
# Make the build reproducible.
%global _buildhost rdm1
%global use_source_date_epoch_as_buildtime 1
%global clamp_mtime_to_source_date_epoch 1

%description
rdm1check reads captures of RDM1, RoCE, iWARP and InfiniBand, and says who broke
RFC 8166 and why a link failed or was slow. rdm1cap records a network interface
or an RDMA adapter. rdm1link tests servers and clients. None needs Wireshark.

%install
cp -a '%{rdm1_tree}' '%{buildroot}/usr'
cd '%{buildroot}'
# The shared folders, such as /usr/share/man, belong to the package "filesystem" and must not be listed.
find usr -type d -path '*rdm1*' -printf '%%%%dir /%%p\n' -o -path 'usr/share/licenses/*' -printf '%%%%license /%%p\n' \
    -o ! -type d -printf '/%%p\n' >'%{_builddir}/files'

%files -f files
%defattr(-,root,root,-)
